package cli

import (
	"maps"
	"strings"
	"testing"
)

// In each project, share rounds the wrong way, and the failing test prints an amount.
var (
	goAmounts = map[string]string{
		"go.mod": goModule,
		"text.go": "package m\n\nimport \"fmt\"\n\nfunc (a Amount) String() string {\n" +
			"\tif a < 0 {\n\t\treturn \"debt\"\n\t}\n\treturn fmt.Sprintf(\"%d.%02d\", a/100, a%100)\n}\n",
		"share.go": "package m\n\ntype Amount int\n\nfunc Share(a, people Amount) Amount {\n\treturn a / people\n}\n",
		"m_test.go": "package m\n\nimport \"testing\"\n\n" +
			"func TestEven(t *testing.T) {\n\tif got := Share(100, 2); got != 50 {\n\t\tt.Errorf(\"%v\", got)\n\t}\n}\n\n" +
			"func TestUneven(t *testing.T) {\n\tif got := Share(100, 3); got != 34 {\n\t\tt.Errorf(\"%v\", got)\n\t}\n}\n",
	}
	rustAmounts = map[string]string{
		"Cargo.toml": "[package]\nname = \"money\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
		"src/lib.rs": `use std::fmt;

#[derive(PartialEq)]
pub struct Amount(pub i64);

impl fmt::Debug for Amount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{:02}", self.0 / 100, self.0 % 100)
    }
}

pub fn share(total: Amount, people: i64) -> Amount {
    Amount(total.0 / people)
}
`,
		"tests/share.rs": `use money::{share, Amount};

#[test]
fn even() {
    assert_eq!(share(Amount(100), 2), Amount(50));
}

#[test]
fn rounds_up() {
    assert_eq!(share(Amount(100), 3), Amount(34));
}
`,
	}
	cppAmounts = map[string]string{
		"CMakeLists.txt": `cmake_minimum_required(VERSION 3.20)
project(money CXX)
enable_testing()
add_library(money money.cpp)
add_executable(money_test money_test.cpp)
target_link_libraries(money_test money)
add_test(NAME even COMMAND money_test 2 50)
add_test(NAME rounds_up COMMAND money_test 3 34)
`,
		"money.hpp": `#include <ostream>
struct Amount { long cents; };
std::ostream& operator<<(std::ostream& out, Amount a);
Amount share(Amount total, long people);
`,
		"money.cpp": `#include "money.hpp"

std::ostream& operator<<(std::ostream& out, Amount a) {
  return out << a.cents / 100 << "." << a.cents % 100;
}

Amount share(Amount total, long people) {
  return Amount{total.cents / people};
}
`,
		"money_test.cpp": `#include "money.hpp"
#include <cstdlib>
#include <iostream>

int main(int, char** argv) {
  Amount got = share(Amount{100}, std::atol(argv[1]));
  if (got.cents == std::atol(argv[2])) return 0;
  std::cerr << "got " << got << "\n";
  return 1;
}
`,
	}
)

func TestAMethodThatOnlyWordsTheFailureIsNotFirst(t *testing.T) {
	for language, files := range map[string]map[string]string{"Go": goAmounts, "Rust": rustAmounts, "C++": cppAmounts} {
		t.Run(language, func(t *testing.T) {
			enterTested(t, files)
			if r := scanTested(t, "--tests", "--edits", "none"); !strings.EqualFold(r.Findings[0].Function, "share") {
				t.Errorf("%+v", r.Findings)
			}
		})
	}
}

func TestAShiftIsNotTakenForAFormatter(t *testing.T) {
	files := maps.Clone(cppAmounts)
	files["money.hpp"] = "struct Amount { long cents; };\nAmount operator<<(Amount a, int bits);\nAmount share(Amount, long);\n"
	files["money.cpp"] = `#include "money.hpp"

Amount operator<<(Amount a, int bits) {
  return Amount{a.cents >> bits};
}

Amount share(Amount total, long people) {
  return Amount{total.cents / people};
}
`
	files["money_test.cpp"] = `#include "money.hpp"

int main(int, char** argv) {
  Amount half = share(Amount{100}, 2);
  return (argv[1][0] == '2' ? half.cents == 50 : (half << 1).cents == 100) ? 0 : 1;
}
`
	enterTested(t, files)
	if r := scanTested(t, "--tests", "--edits", "none"); r.Findings[0].Function != "operator<<" {
		t.Errorf("%+v", r.Findings)
	}
}
