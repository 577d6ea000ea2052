#include "TestModel.h"
#include "lib/Sites.h"

using namespace disc;
using namespace disc::test;

TEST(Profile, EvaluatesFormulas) {
  int64_t scalars[] = {7, 3};
  EXPECT_EQ(Formula("").evaluate(scalars), 0);
  EXPECT_EQ(Formula("2 s0 * s1 / -1 +").evaluate(scalars), 3);
  EXPECT_EQ(Formula("s0 s1 <").evaluate(scalars), 3);
  EXPECT_EQ(Formula("s0 s1 >").evaluate(scalars), 7);
}

TEST(Profile, RefusesInvalidSites) {
  for (const char *text : {"[", "[1]", R"([{"flops": true}])",
                           R"([{"flops": "1 +"}])", R"([{"bytes": "sx"}])"})
    EXPECT_THAT([&] { readSites(text); },
                failsWith(DISC_BAD_FORMAT, "sites are invalid"));
  EXPECT_THAT([] { Formula("s0").evaluate({}); },
              failsWith(DISC_BAD_FORMAT, "no scalar 0"));
}

TEST(Profile, TimesAnArtifactWithNoSites) {
  Handle<disc_context> context = createOffsetContext();
  Floats x = makeRows(3);
  Handle<disc_profile> profile = startProfile();
  call(*context, {x.getTensor(), x.getTensor()});
  const disc_profile_report &report = stopProfile(*profile);
  EXPECT_EQ(report.call_count, 1U);
  ASSERT_NE(report.row_count, 0U);
  EXPECT_STREQ(report.rows[0].source, "");
  EXPECT_EQ(report.rows[0].flops, 0);
}
