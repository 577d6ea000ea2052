# Fails if FILE loads or contains LLVM or MLIR. With EXPORTS, a regular expression, it also
# fails if FILE exports a symbol that does not match.

file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${FILE} RESOLVED_DEPENDENCIES_VAR libraries)
list(FILTER libraries INCLUDE REGEX "/lib(LLVM|MLIR)[^/]*$")
if(libraries)
  message(FATAL_ERROR "${FILE} links ${libraries}")
endif()

function(list_symbols result)
  execute_process(COMMAND ${NM} --defined-only --format=just-symbols ${ARGN} ${FILE}
    OUTPUT_VARIABLE symbols OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\n" ";" symbols "${symbols}")
  set(${result} ${symbols} PARENT_SCOPE)
endfunction()

list_symbols(symbols)
list(FILTER symbols INCLUDE REGEX "^_ZNK?4(llvm|mlir)")
if(symbols)
  message(FATAL_ERROR "${FILE} contains ${symbols}")
endif()

if(EXPORTS)
  list_symbols(symbols --dynamic)
  list(FILTER symbols EXCLUDE REGEX ${EXPORTS})
  if(symbols)
    message(FATAL_ERROR "${FILE} exports ${symbols}")
  endif()
endif()
