#include "TestModel.h"

#include <latch>
#include <sys/wait.h>
#include <thread>

using namespace disc;
using namespace disc::test;
using testing::ElementsAre;

static bool isOffsetRight(disc_context &context, int64_t rows) {
  Floats x = makeRows(rows);
  auto [sum, same] = call(context, {x.getTensor(), x.getTensor()});
  return sum.getShape() == x.shape &&
         sum.getValues<float>() == expectOffset(x) &&
         same.getValues<float>() == x.values;
}

TEST(Call, RunsAtAnyShape) {
  Handle<disc_context> context = createOffsetContext(3);
  for (int64_t rows : {5, 0, 1, 200'000, 17})
    EXPECT_TRUE(isOffsetRight(*context, rows)) << rows;
}

TEST(Call, GivesEachOutputItsOwnMemory) {
  auto [all, rest] =
      callCount(*createContext(*TestModel::count().load(), {}), 4);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(all.data) % 64, 0U);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(rest.data) % 64, 0U);
  // Both have also outlived the context and the artifact.
  EXPECT_THAT(all.getValues<uint8_t>(), ElementsAre(0, 1, 2, 3));
  all.handle.reset();
  EXPECT_THAT(rest.getValues<uint8_t>(), ElementsAre(1, 2, 3));
}

TEST(Call, TakesAnUnalignedInput) {
  Floats x = makeRows(2);
  alignas(float) char bytes[1 + 8 * sizeof(float)];
  disc_tensor unaligned = x.getTensor();
  unaligned.data = std::memcpy(bytes + 1, x.values.data(), sizeof bytes - 1);
  EXPECT_EQ(call(*createOffsetContext(), {unaligned, unaligned})
                .first.getValues<float>(),
            expectOffset(x));
}

TEST(Call, NamesAWrongInput) {
  Handle<disc_context> context = createOffsetContext();
  Floats x = makeRows(2);
  auto expectRefusal = [&](const std::vector<disc_tensor> &inputs,
                           const char *message) {
    EXPECT_THAT([&] { call(*context, inputs); },
                failsWith(DISC_INVALID_ARGUMENT, message));
  };
  disc_tensor good = x.getTensor(), integers = good;
  integers.type = DISC_I32;
  expectRefusal({good}, "the model takes 2 inputs, but was given 1");
  expectRefusal({integers, good},
                "input 0 ('x') has type i32, but the model takes f32");
  expectRefusal({good, Floats{{8}, x.values}.getTensor()},
                "input 1 has rank 1, but the model takes rank 2");
  expectRefusal({good, Floats{{4, 2}, x.values}.getTensor()},
                "input 1 has extent 2 in dimension 1, but the model takes 4 "
                "(shape [4, 2] for [?, 4])");
  for (int64_t rows : {int64_t{-1}, INT64_MAX / 4})
    expectRefusal({good, Floats{{rows, 4}, x.values}.getTensor()},
                  "input 1 has the impossible shape");
  expectRefusal({good, Floats{{2, 4}, {}}.getTensor()},
                "input 1 has null data");
}

TEST(Call, RefusesNullAndAWrongOutputCount) {
  Handle<disc_context> context = createOffsetContext();
  Floats x = makeRows(1);
  disc_tensor inputs[] = {x.getTensor(), x.getTensor()}, output{};
  EXPECT_EQ(disc_context_call(context.get(), inputs, 2, &output, 1),
            DISC_INVALID_ARGUMENT);
  EXPECT_STREQ(disc_last_error(),
               "the model has 2 outputs, but was asked for 1");
  EXPECT_EQ(disc_context_call(nullptr, inputs, 2, &output, 1),
            DISC_INVALID_ARGUMENT);
  EXPECT_STREQ(disc_last_error(), "the argument 'context' is null");
}

TEST(Call, ReportsAFailedCheckAndRecovers) {
  Handle<disc_context> context = createOffsetContext();
  EXPECT_THAT(
      [&] {
        call(*context, {makeRows(9).getTensor(), makeRows(2).getTensor()});
      },
      failsWith(DISC_INVALID_ARGUMENT, "y has 2 rows, x has 9 {2} {x} %s {"));
  EXPECT_TRUE(isOffsetRight(*context, 9));
}

TEST(Call, ReportsAFailedAllocationAndRecovers) {
  Handle<disc_context> context = createContext(*TestModel::count().load(), {});
  EXPECT_THAT([&] { callCount(*context, INT64_MAX); },
              failsWith(DISC_OUT_OF_MEMORY, "overflows"));
  EXPECT_THAT([&] { callCount(*context, int64_t{1} << 56); },
              failsWith(DISC_OUT_OF_MEMORY, "out of memory"));
  EXPECT_THAT(callCount(*context, 2).first.getValues<uint8_t>(),
              ElementsAre(0, 1));
}

TEST(Call, ServesManyThreadsFromTheFirstCall) {
  constexpr int kCallers = 8;
  Handle<disc_context> context = createOffsetContext(2);
  std::latch start(kCallers);
  std::vector<std::jthread> callers;
  for (int caller = 0; caller < kCallers; ++caller)
    callers.emplace_back([&, caller] {
      start.arrive_and_wait();
      for (int round = 0; round < 100; ++round)
        EXPECT_TRUE(isOffsetRight(*context, caller * 300 + round));
    });
}

TEST(Call, KeepsModelsApart) {
  Handle<disc_context> count = createContext(*TestModel::count().load(), {});
  Handle<disc_context> offset = createOffsetContext();
  EXPECT_THAT(callCount(*count, 1).first.getValues<uint8_t>(), ElementsAre(0));
  // The next model gets the descriptors of the one that was dropped.
  count.reset();
  EXPECT_TRUE(isOffsetRight(*createOffsetContext(), 3));
  EXPECT_TRUE(isOffsetRight(*offset, 3));
}

TEST(Call, WorksInAChildForkedDuringACall) {
  Handle<disc_context> context = createOffsetContext(2);
  ASSERT_TRUE(isOffsetRight(*context, 100));
  std::jthread caller([&](const std::stop_token &stop) {
    while (!stop.stop_requested())
      EXPECT_TRUE(isOffsetRight(*context, 100));
  });
  for (int round = 0; round < 20; ++round) {
    pid_t child = fork();
    if (child == 0)
      _exit(isOffsetRight(*context, 10'000) ? 0 : 1);
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  }
}
