disc_add_backend(toy ToyBackend.cpp)
disc_add_backend(crashing CrashingBackend.cpp)
disc_add_backend(outdated OutdatedPlugin.cpp)
# Out of the tools' sight, so that only a test that names them loads them.
set_target_properties(disc-backend-toy disc-backend-crashing disc-backend-outdated PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/plugins)
