#include <rapidcheck.h>

#include "data/files.h"
#include "data/text/table.h"

namespace abstrata {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using TextRows = std::vector<std::vector<double>>;

RawArray read_from_text(const std::string& text, const ReadingOptions& options = {}) {
  return read_matrix(scratch_file(text), options);
}

std::string text_refusal(const std::string& text, const ReadingOptions& options = {}) {
  return refusal([&] { read_bits(scratch_file(text), options); });
}

TEST(Text, EveryFormOfTheSameBitsReadsAlike) {
  const BitMatrix clean = read_bits(scratch_file("0,1,1\n1,0,0\n1,1,0\n0,0,1\n"));
  EXPECT_THAT(clean.words(), ElementsAre(6, 1, 3, 4));
  for (const char* text : {
           "0;1;1\n1;0;0\n1;1;0\n0;0;1",
           "0\t1\t1\r\n1\t0\t0\r\n1\t1\t0\r\n0\t0\t1\r\n",
           "  0   1 1 \r 1\t0  0\r1 1 0\r0 0 1\r",
           "0, 1, 1\n1, 0, 0\n1, 1, 0\n0, 0, 1\n",
           "0,1,1,\n1,0,0,\n1,1,0,\n0,0,1,\n",
           ",0,1,1\n,1,0,0\n,1,1,0\n,0,0,1\n",
           "011\n100\n110\n001\n",
           "Votes of the court\n\n011\r\n100 \r\n110\r\n001\r\n\r\n",
           ",state\n0,011\n1,100\n2,110\n3,001\n",
           "-1 +1 1\n1 -1 -1\n1 1 -1\n\u22121 -1 1\n",
           "0.0,1.0,1.000e+00\n1.0,0.0,0.0\n1.0,1.0,-0.0\n0.0,0.0,1.\n",
           "0,0;1,0;1,0\n1,0;0,0;0,0\n1,0;1,0;0,0\n0,0;0,0;1,0\n",
           "0,0 1,0 1,0\n1,0 0,0 0,0\n1,0 1,0 0,0\n0,0 0,0 1,0\n",
           "False,TRUE,true\nTrue,false,FALSE\nTrue,True,False\nFalse,False,True\n",
           "\uFEFF0,1,1\n\n1,0,0\n  \n,,\n1,1,0\n0,0,1\n",
           "# one\n% two\n0,1,1 # three\n// four\n1,0,0\n1,1,0\n0,0,1\n",
           "sep=;\nMy data, 2024;;\nSubject;12\n\na;b;c\n0;1;1\n1;0;0\n1;1;0\n0;0;1\n",
           "0,1,2\n0,1,1\n1,0,0\n1,1,0\n0,0,1\n",
           "101,205,307\n0,1,1\n1,0,0\n1,1,0\n0,0,1\n",
           ",0,1,2\n0,0,1,1\n1,1,0,0\n2,1,1,0\n3,0,0,1\n",
           ",Unnamed: 0,a,b,c\n0,5,0,1,1\n1,6,1,0,0\n2,8,1,1,0\n3,9,0,0,1\n",
           "0,0,1,1\n1,1,0,0\n2,1,1,0\n3,0,0,1\n",
           "id,a,b,c\ns1,0,1,1\ns2,1,0,0\ns3,1,1,0\ns4,0,0,1\n",
           "\"0\",\"1\",\"1\"\n\"1\",\"0\",\"0\"\n\"1\",\"1\",\"0\"\n\"0\",\"0\",\"1\"\n",
           "Votes of court\n0 1 1\n1 0 0\n1 1 0\n0 0 1\n",
           "x,y,z\nn,y,y\nY,N,N\nyes,yes,no\nno,no,yes\n",
           "0 T 1\n1 F 0\n1 T 0\n0 F 1\n",
           "a,,b,c\n0,7,1,1\n1,2,0,0\n1,9,1,0\n0,4,0,1\n",
           "a,b,index,c\n0,1,7,1\n1,0,2,0\n1,1,9,0\n0,0,4,1\n",
           "a,b,c,Time (s)\n0,1,1,0.1\n1,0,0,0.2\n1,1,0,0.5\n0,0,1,0.6\n",
           ("%%MatrixMarket matrix coordinate pattern general\n%\n"
            "4 3 6\n1 2\n1 3\n2 1\n3 1\n3 2\n4 3\n"),
           "Two words\n0 1 1\n1 0 0\n1 1 0\n0 0 1\n",
       }) {
    EXPECT_EQ(refusal([&] { EXPECT_EQ(read_bits(scratch_file(text)), clean) << text; }),
              "(not refused)")
        << text;
  }
}

TEST(Text, ColumnNamesAreFoundHoweverTheyWereWritten) {
  for (const char* text : {
           "a,b c\n0,1\n1,1\n1,0\n",
           "Title\n a ; b c \n(mV);(mV)\n0;1\n1;1\n1;0\n",
           ",a,b c\n7.5,0,1\n8.5,1,1\n9.5,1,0\n",
           "\"\",\"a\",\"b c\"\n\"1\",0,1\n\"2\",1,1\n\"3\",1,0\n",
           "\"a\" \"b c\"\n\"4\" 0 1\n\"9\" 1 1\n\"2\" 1 0\n",
           "a\tb c\nx 1\t0\t1\nx 2\t1\t1\nx 3\t1\t0\n",
           "# a,b c\n0,1\n1,1\n1,0\n",
       }) {
    const RawArray array = read_from_text(text);
    EXPECT_THAT(array.column_names, ElementsAre("a", "b c")) << text;
    EXPECT_EQ(rows_of(array), (TextRows{{0, 1}, {1, 1}, {1, 0}})) << text;
  }
}

TEST(Text, NamesBecomeUtf8AndKeepTheirPunctuation) {
  EXPECT_THAT(
      read_from_text("caf\xE9,\"a, \"\"b\"\"\",cell #1\n0,1,1\n1,1,0\n1,0,0\n").column_names,
      ElementsAre("café", "a, \"b\"", "cell #1"));
  std::string wide = "\xFF\xFE";
  for (const char letter : std::string("\xE9\tb\n0\t1\n1\t1\n")) wide += {letter, '\0'};
  EXPECT_THAT(read_from_text(wide).column_names, ElementsAre("é", "b"));
}

TEST(Text, AFaultIsRefusedWithItsPlace) {
  const std::string rest = "1,0,0\n1,1,0\n0,0,1\n";
  const std::string market = "%%MatrixMarket matrix coordinate integer general\n";
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"a,b,c\n1,0,0\n1,1,0\n0,,1\n", "line 4, column 'b' is empty"},
           {rest + "0,1,\n0,1,1\n", "line 4, column 3 is empty"},
           {",1,1\n" + rest, "line 1, column 1 is empty"},
           {"NA,NA,NA\n" + rest, "line 1, column 1 holds NA"},
           {rest + "#N/A,1,1\n", "line 4, column 1 holds #N/A"},
           {"# x\n1,0,0\n1,1,0\n0,NaN,1\n", "line 4, column 2 holds NaN"},
           {"0,x,1\n" + rest, "line 1, column 2 holds 'x'"},
           {"0,1\n" + rest, "line 1 has 2 values, and the other rows have 3"},
           {rest + "0,1,1\n0,1,1\n0,1,1\n0,1,1,1\n", "line 7 has 4 values"},
           {rest + "0,7,1\n", "line 4, column 2 holds 7, which is not a bit. Set `threshold`"},
           {rest + "0,1,-1\n", "line 4, column 3 holds -1 and"},
           {rest + "0,1,1e999\n", "line 4, column 3 holds '1e999'"},
           {"011\n100\n11\n001\n", "line 3 has 2 bits"},
           {"0x1\n100\n110\n001\n", "line 1, character 2 is 'x'"},
           {"cell,time\nu2,about 1\nu6,0\nu2,1\nu6,1\n", "line 2, column 'time' holds 'about 1'"},
           {"a,b\n1,cat\n0,dog\n", "line 2, column 'b' holds text"},
           {",a,b\nx,0,1\ny,1,0\nTotal,1,1\n", "line 4 is labelled 'Total'"},
           {"id,a,b\ns1,0,1\ns2,1,0\ns3,1,1\ns4,0\n", "line 5 has 2 values"},
           {"s1 0 1\ns2 1 0\ns3 1 1\ns4\t0 1 1\n", "line 4 has 4 values"},
           {"1,234\t2,500\n7,000\t3\n", "could mark decimals or thousands"},
           {"1,5;2.5\n7;3\n", "decimal mark is unclear"},
           {"1,2,3\n4,5,6\n7,8,9\n", "could be column names or values"},
           {"0,1,1\n1,0,0\n", "more columns (3) than rows (2)"},
           {"a,b\ny,n\nn,n\ny,maybe\ny,y\n", "line 4, column 'b' holds 'maybe'"},
           {market + "3 2 2\n1 1 1\n", "has 1 entries, and its header gives 2"},
           {market + "3 2 1\n1 3 1\n", "has an entry in row 1, column 3"},
           {market + "3 2 2\n1 1 1\n1 1 1\n", "row 1, column 1 is given twice"},
           {market + "3 2 1\n0 1 1\n", "line 3: '0 1 1' does not fit"},
           {market + "9000000000 9000000 0\n", "needs about"},
           {fmt::format("{0}0,\"a\nb\",1\n{0}{0}", rest), "line 4 opens a quote"},
           {"a,b,c\n", "has no rows of numbers"},
           {"\n# nothing\n", "is empty"},
           {std::string("\x01\x00\x02", 3), "is not text"},
       }) {
    EXPECT_THAT(text_refusal(text), HasSubstr(message)) << text;
  }
}

TEST(Text, TheHeaderOptionSettlesAFirstRowOfNumbers) {
  const std::string text = "1,2,3\n4,5,6\n7,8,9\n5,5,5\n";
  EXPECT_EQ(read_from_text(text, {.header = false}).rows(), 4);
  EXPECT_THAT(read_from_text(text, {.header = true}).column_names, ElementsAre("1", "2", "3"));
}

TEST(Text, ColumnsThatAreLeftOutNeedNotHoldNumbers) {
  const std::string text = "a,kind,b,c,notes\n0,cat,1,5,\n1,dog,0,6,ill\n1,cat,1,7,\n";
  const RawArray dropped = read_from_text(text, {.drop = {"kind", "notes"}});
  EXPECT_THAT(dropped.column_names, ElementsAre("a", "b", "c"));
  EXPECT_EQ(rows_of(dropped), rows_of(read_from_text(text, {.keep = {"1", "b:c"}})));
  EXPECT_THAT(text_refusal(text, {.drop = {"note"}}), HasSubstr("Did you mean 'notes'?"));
}

TEST(Text, UnnamedColumnsKeepTheirNumbers) {
  EXPECT_THAT(read_from_text("0110\n1010\n1100\n", {.drop = {"2"}}).column_names,
              ElementsAre("1", "3", "4"));
}

TEST(Text, ColumnNumbersCountTheRowNamesToo) {
  const std::string text = "x,0,1\ny,1,1\nz,0,0\n";
  EXPECT_EQ(rows_of(read_from_text(text, {.drop = {"1"}})), rows_of(read_from_text(text)));
  EXPECT_EQ(rows_of(read_from_text(text, {.keep = {"2"}})), (TextRows{{0}, {1}, {0}}));
}

TEST(Text, RowNamesNameTheUnitsWhereColumnsAreSamples) {
  const RawArray array = read_from_text("x,0,1,1\ny,1,0,1\nz,5,6,7\n",
                                        {.samples = SampleAxis::columns, .drop = {"y"}});
  EXPECT_THAT(array.column_names, ElementsAre("x", "z"));
  EXPECT_EQ(rows_of(array), (TextRows{{0, 5}, {1, 6}, {1, 7}}));
}

TEST(Text, WhereColumnsAreSamplesTheFilesOwnColumnsCanBeLeftOut) {
  const auto turned = [](const std::string& text, const std::string& dropped) {
    return rows_of(read_from_text(text, {.samples = SampleAxis::columns, .drop = {dropped}}));
  };
  const TextRows votes{{0, 1}, {1, 1}, {1, 0}};
  EXPECT_EQ(turned("who,party,a,b,c\nm1,X,0,1,1\nm2,Y,1,1,0\n", "party"), votes);
  EXPECT_EQ(turned("who,party,a,b,c\nm1,100,0,1,1\nm2,200,1,1,0\n", "2"), votes);
  EXPECT_EQ(turned("party,a,b,c\n100,0,1,1\n200,1,1,0\n", "1"), votes);
  // A bare matrix has no columns of its own to speak of.
  EXPECT_EQ(turned("0,1,1\n0,0,0\n1,1,0\n", "2"), votes);
}

TEST(Text, ColumnsThatTimeOrNumberTheRowsAreLeftOutAndNamed) {
  Random random(test_key(1));
  std::string text = "reaction time,clock,trial,sorted,trialTime,t1\n";
  double sorted = 0;
  for (int row = 0; row < 60; ++row) {
    sorted -= std::log(random.uniform());
    text += fmt::format("{},{:.3f},{},{},{},{}\n", random.uniform(), row / 30.0, row / 20, sorted,
                        row % 20, row / 20);
  }
  const RawArray array = read_from_text(text);
  EXPECT_THAT(array.column_names, ElementsAre("reaction time", "sorted", "t1"));
  EXPECT_THAT(array.remarks.back(), HasSubstr("'clock', 'trial', 'trialTime' left out"));
  EXPECT_EQ(read_from_text(text, {.keep = {"1:6"}}).columns(), 6);
}

TEST(Text, LabelsAreNumbersAndCanBeAColumn) {
  EXPECT_THAT(whole_numbers(read_array(scratch_file("10\n11\n10\n"))), ElementsAre(10, 11, 10));
  const std::string table = scratch_file("x,label\n0.5,3\n0.7,4\n");
  EXPECT_THAT(whole_numbers(read_array(table + ":/label")), ElementsAre(3, 4));
}

TEST(Text, ATableGivesCellsWithTheirLines) {
  TextTable table(scratch_file("time cell\n\n 1.5\tu3\n2 u4\n"));
  std::vector<std::string> seen;
  table.for_each_row([&](const TextRow& row) {
    seen.push_back(fmt::format("{} {} {}", row.line, table.number(row, 0), row.cells[1]));
  });
  EXPECT_THAT(seen, ElementsAre("3 1.5 u3", "4 2 u4"));
}

TEST(Text, WhatOnlyStartsLikeANumberIsNone) {
  for (const char* cell : {"", "-", ".", "-.", "1.2.3", "1e", "1-", "--1", "inf"}) {
    EXPECT_FALSE(parse_number(cell)) << cell;
  }
}

TEST(Text, AnyTableOfRealsComesBackExactly) {
  EXPECT_TRUE(rc::check([](uint64_t seed, bool header, bool crlf) {
    Random random(test_key(seed));
    const char separator = ",;\t |"[random.below(5)];
    const bool commas = separator != ',' && random.bernoulli(0.5);
    TextRows rows(1 + random.below(30), std::vector<double>(2 + random.below(9)));
    std::string text;
    const auto end_line = [&] { text.replace(text.size() - 1, 1, crlf ? "\r\n" : "\n"); };
    for (size_t column = 0; header && column < rows[0].size(); ++column) {
      text += fmt::format("u{}{}", column, separator);
    }
    if (header) end_line();
    for (auto& row : rows) {
      for (double& value : row) {
        value = std::ldexp(random.normal(), static_cast<int>(random.below(80)) - 40);
        std::string cell = fmt::format("{}", value);
        if (commas) std::ranges::replace(cell, '.', ',');
        text += cell + separator;
      }
      end_line();
    }
    RC_ASSERT(rows_of(read_from_text(text, {.samples = SampleAxis::rows})) == rows);
  }));
}

}  // namespace
}  // namespace abstrata
