#include "TestModel.h"

using namespace disc;
using namespace disc::test;

namespace {
class Weights : public testing::Test {
protected:
  /// Writes a safetensors file whose data is the offset model's weight.
  std::string writeFile(std::string_view header) {
    uint64_t length = header.size();
    std::string_view data(static_cast<char *>(getOffsetWeight().value.data),
                          16);
    return folder.write(
        "w.safetensors",
        concat(std::string_view(reinterpret_cast<char *>(&length), 8), header,
               data));
  }

  Handle<disc_context> bind(const std::vector<disc_weight> &arrays,
                            const char *path = nullptr) {
    return createContext(*TestModel::offset().load(),
                         {.weight_count = arrays.size(),
                          .weights = arrays.data(),
                          .weights_path = path});
  }

  auto bindingFile(const std::string &header) {
    return [=, this] { bind({}, writeFile(header).c_str()); };
  }

  static void expectRightResult(disc_context &context) {
    Floats x = makeRows(3);
    EXPECT_EQ(
        call(context, {x.getTensor(), x.getTensor()}).first.getValues<float>(),
        expectOffset(x));
  }

  TemporaryFolder folder;
};
} // namespace

static std::string describe(const char *name, const char *type,
                            const char *shape, const char *offsets) {
  return concat(R"({"__metadata__": {"a": "b"}, ")", name, R"(": {"dtype": ")",
                type, R"(", "shape": )", shape, R"(, "data_offsets": )",
                offsets, "}}");
}

TEST_F(Weights, AreNotNeededAfterLoading) {
  Floats weight{{4}, {1, 2, 3, 4}};
  Handle<disc_context> context =
      bind({{"unused", makeRows(1).getTensor()}, {"w", weight.getTensor()}});
  weight.values.assign(4, -1);
  expectRightResult(*context);
}

TEST_F(Weights, AreNamedWhenWrong) {
  disc_weight good = getOffsetWeight(), halves = good;
  halves.value.type = DISC_F16;
  EXPECT_THAT([&] { bind({}); },
              failsWith(DISC_INVALID_ARGUMENT, "weight 'w' is missing"));
  EXPECT_THAT([&] { bind({good, good}); },
              failsWith(DISC_INVALID_ARGUMENT, "weight 'w' is given twice"));
  EXPECT_THAT([&] { bind({halves}); },
              failsWith(DISC_INVALID_ARGUMENT, "('w') has type f16"));
  EXPECT_THAT([&] { bind({{"w", Floats{{2}, {1, 2}}.getTensor()}}); },
              failsWith(DISC_INVALID_ARGUMENT, "('w') has extent 2"));
}

TEST_F(Weights, ComeFromSafetensorsAtAnyAlignment) {
  std::string header = describe("w", "F32", "[4]", "[0, 16]");
  for (int padding = 0; padding < 4; ++padding, header += ' ') {
    Handle<disc_context> context = bind({}, writeFile(header).c_str());
    writeFile("overwritten");
    expectRightResult(*context);
  }
}

TEST_F(Weights, InArraysComeBeforeThoseInAFile) {
  std::string path = writeFile(describe("w", "I32", "[4]", "[0, 16]"));
  expectRightResult(*bind({getOffsetWeight()}, path.c_str()));
}

TEST_F(Weights, AreNamedWhenWrongInAFile) {
  EXPECT_THAT(bindingFile(describe("v", "F32", "[4]", "[0, 16]")),
              failsWith(DISC_INVALID_ARGUMENT, "weight 'w' is missing from"));
  EXPECT_THAT(bindingFile(describe("w", "BF16", "[4]", "[0, 8]")),
              failsWith(DISC_INVALID_ARGUMENT, "('w') has type bf16"));
  EXPECT_THAT(bindingFile(describe("w", "F4", "[4]", "[0, 2]")),
              failsWith(DISC_BAD_FORMAT, "'w' has the unsupported type F4"));
}

TEST_F(Weights, AreNotReadFromADamagedFile) {
  EXPECT_THAT(bindingFile(describe("w", "F32", "[4]", "[4, 20]")),
              failsWith(DISC_BAD_FORMAT, "truncated"));
  EXPECT_THAT(bindingFile(describe("w", "F32", "[4]", "[0, 8]")),
              failsWith(DISC_BAD_FORMAT, "does not match its shape"));
  EXPECT_THAT(bindingFile(describe("w", "F32", "4", "[0, 16]")),
              failsWith(DISC_BAD_FORMAT, "the entry of 'w' is invalid"));
  EXPECT_THAT(bindingFile("{\"w\""), failsWith(DISC_BAD_FORMAT, "valid JSON"));
  EXPECT_THAT([&] { bind({}, folder.write("w.bin", "PK, as in zip").c_str()); },
              failsWith(DISC_BAD_FORMAT, "not a safetensors file"));
}
