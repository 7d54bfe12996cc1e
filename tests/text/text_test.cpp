#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "text/escaping.h"
#include "text/wording.h"

namespace abstrata {
namespace {

TEST(Estimates, ShowNoErrorAsZeroAndNoDigitThatItMakesMeaningless) {
  EXPECT_EQ(format_estimate({0.29641, 0.00123}, 4), "0.2964±0.0012");
  EXPECT_EQ(format_estimate({0.999994, 6e-6}, 4), "0.999994±0.000006");
  EXPECT_EQ(format_estimate({0.140606, 1.2e-8}, 4), "0.1406±1.2e-08");
  EXPECT_EQ(format_estimate({0.375, 2.7e-17}, 4), "0.375");
  EXPECT_EQ(format_estimate({2.086e-6, 1.23e-6}, 4), "2.1e-06±1.2e-06");
  EXPECT_EQ(format_estimate({123456.7, 250.2}, 4), "123457±250");
  EXPECT_EQ(format_estimate({0, 0.5}, 4), "0.00±0.50");
}

TEST(Estimates, InBriefHaveTheirErrorInTheLastDigits) {
  EXPECT_EQ(format_briefly({0.29641, 0.0032}), "0.296(3)");
  EXPECT_EQ(format_briefly({0.29641, 0.0132}), "0.296(13)");
  EXPECT_EQ(format_briefly({0.29641, 0.032}), "0.30(3)");
  EXPECT_EQ(format_briefly({0.29641, 1e-5}), "0.296");
  EXPECT_EQ(format_briefly({0.29641, NAN}), "0.296");
  EXPECT_EQ(format_briefly({12.34, 1.5}), "12.3(1.5)");
  EXPECT_EQ(format_briefly({-1234.4, 25}), "-1234(25)");
  EXPECT_EQ(format_briefly({0, 0}), "0");
  EXPECT_EQ(format_briefly({0.54, NAN}), "0.540");
  EXPECT_EQ(format_briefly({-8e-6, NAN}, 3), "0.000");
  EXPECT_EQ(format_briefly({8e-6, NAN}), "8e-06");
}

TEST(Escaping, DisplayedTextIsValidAndCutBetweenCharacters) {
  EXPECT_EQ(displayable("déjà", 4), "déjà");
  EXPECT_EQ(displayable("déjà vu", 3), "dé…");
  EXPECT_EQ(displayable("a\nb\xe9 \xc0\x80", 9), "a\ufffdb\ufffd \ufffd\ufffd");
}

RC_GTEST_PROP(Escaping, FileNamesStayInTheirFolderAndApart, (const std::string& name)) {
  const std::string part = file_name_part(name);
  RC_ASSERT(part.find_first_of(std::string("/\\\n\0", 4)) == std::string::npos);
  RC_ASSERT(!part.starts_with('.') && !part.starts_with('-'));
  std::string decoded;
  for (size_t i = 0; i < part.size(); i += part[i] == '%' ? 3 : 1) {
    decoded +=
        part[i] == '%' ? static_cast<char>(std::stoi(part.substr(i + 1, 2), nullptr, 16)) : part[i];
  }
  RC_ASSERT(decoded == name);
}

}  // namespace
}  // namespace abstrata
