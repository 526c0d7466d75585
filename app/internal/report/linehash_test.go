package report

import (
	"strings"
	"testing"
)

func TestLineHashesAreGitHubs(t *testing.T) {
	const greetings = "e9496ae3ebfced30:1 fb7c023a8b9ccb3f:1 ce8ba1a563dcdaca:1 e20e36e16fcb0cc8:1 b3edc88f2938467e:1 c8e28b0b4002a3a0:1 c129715d7a2bc9a3:1"
	for _, test := range [][2]string{
		// These values are from the tests of github/codeql-action.
		{"", "c129715d7a2bc9a3:1"},
		{" a\nb\n  \t\tc\n d", "271789c17abda88f:1 54703d4cd895b18:1 180aee12dab6264:1 a23a3dc5e078b07b:1"},
		{" hello; \t\nworld!!!\n\n\n  \t\tGreetings\n End\n", greetings},
		{" hello; \t\nworld!!!\r\n\n\r  \t\tGreetings\r End\r\n", greetings},
		{
			strings.Repeat("Lorem ipsum dolor sit amet.\n", 10),
			"a7f2ff13bc495cf2:1 a7f2ff13bc495cf2:2 a7f2ff13bc495cf2:3 a7f2ff13bc495cf2:4 a7f2ff13bc495cf2:5 a7f2ff13bc495cf2:6 " +
				"a7f2ff1481e87703:1 a9cf91f7bbf1862b:1 55ec222b86bcae53:1 cc97dc7b1d7d8f7b:1 c129715d7a2bc9a3:1",
		},
		// These are from its rolling hash, run on what Node reads from such files.
		{"\ufeffa = 1\r\nb = 2", "961df73c1762e588:1 925d366a134f6008:1"},
		{"é = \"😀\"\n", "dd3f77404d49f4f4:1 c129715d7a2bc9a3:1"},
		{"a\xe9b\xf0\x9f\x98c\n", "8b7c52cdf146f1e5:1 c129715d7a2bc9a3:1"},
		{"a\r \nb", "67c066a59e652f5e:1 cc4c43d77869440f:1 8ee5a81e681643c1:1"},
	} {
		if got := strings.Join(lineHashes(test[0]), " "); got != test[1] {
			t.Errorf("%q gives %s, want %s", test[0], got, test[1])
		}
	}
}
