package gotest

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"bugmap/plugins/sdk"
)

func TestParseCommand(t *testing.T) {
	got, ours := parseCommand(
		strings.Fields(
			"/usr/bin/go -C sub test -v -race -tags a,b -timeout 5s ./x ./y -run=A/b -count 2 -golden dir -args -v",
		),
	)
	want := invocation{
		folder: "sub", packages: []string{"./x", "./y"}, run: "A/b",
		buildFlags: []string{"-race", "-tags=a,b"}, testFlags: []string{"-test.count=2", "-golden", "dir", "-v"},
	}
	if !ours || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	for _, command := range []string{"go", "go vet", "go -C x", "go test -run", "go test a_test.go", "go test -fuzz=X", "cargo test"} {
		if _, ours := parseCommand(strings.Fields(command)); ours {
			t.Errorf("%q was claimed", command)
		}
	}
}

func TestDeclarations(t *testing.T) {
	source := "package p\nconst s = `\nfunc TestQuoted(t *testing.T) {}\n`\n" + `func TestMain(m *testing.M) {}
func Testify() {}
func (s suite) TestMethod() {}
func Test(t *testing.T) {}
func ExampleSilent() {}
// Output: is not in it
func Example_loud() {
	// Unordered output: 1
}
func FuzzIt(f *testing.F) {}`
	want := []declaration{{"Test", "f", 8}, {"Example_loud", "f", 11}, {"FuzzIt", "f", 14}}
	if got := declarations("f", []byte(source)); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestAnExampleTellsOfBothOutputsOnOneLine(t *testing.T) {
	for _, heading := range []string{"want:", "want (unordered):"} {
		output := marker + "=== RUN   ExampleTop\n" + marker + "--- FAIL: ExampleTop (0.00s)\ngot:\n1\n2\n" + heading + "\n5\n" + marker + "FAIL\n"
		result, _ := parseTranscript(sdk.Ending{Stdout: []byte(output), Code: 1}).result(&testPackage{}, "ExampleTop")
		if want := `got "1\n2", want "5"`; result.Message != want {
			t.Errorf("got %q, want %q", result.Message, want)
		}
	}
}

func TestBracesAndCommentsAreNotCredited(t *testing.T) {
	source := `package p
func f(n int) {
	if n > 0 {
		// up
		n++
	} else if n < 0 {
		n--
	}
}`
	profile := "mode: atomic\np/f.go:2.15,3.11 1 1\np/f.go:3.11,6.3 1 1\np/f.go:6.8,6.18 1 0\np/f.go:6.18,8.3 1 0\n"
	blocks, err := parseProfile(profile + "p/f.go:6.18,8") // as a killed test leaves it
	if err != nil {
		t.Fatal(err)
	}
	if got := newLayout("f.go", []byte(source)).lines(blocks["p/f.go"], nil); !slices.Equal(got, []int{3, 5}) {
		t.Errorf("got %v", got)
	}
}

func TestFindExits(t *testing.T) {
	source := `package p
func f(yield func(int, string) bool) (int, error) {
	if !yield(m[a+1], g(b, ",")) || it.yield(1) {
		return -n, nil // none
	}
	return
}`
	want := exits{
		Yields:  map[int][][]string{3: {{"m [ a + 1 ]", `g ( b , "," )`}}},
		Returns: map[int][]string{4: {"- n", "nil"}, 6: {}}, Closers: []int{5, 7},
	}
	if got := findExits([]byte(source)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestFrames(t *testing.T) {
	const panicked = `panic: boom

goroutine 7 [running]:
sort.Slice({0x1, 0x2})
	/usr/local/go/src/sort/slice.go:24 +0x1d
example.com/shop.(*Cart).Total(...)
	C:/My Shop/cart.go:12
created by example.com/shop.Open in goroutine 1
    /home/me/shop/open.go:3 +0x2a

goroutine 1 [chan receive]:
example.com/shop.TestCart(0xc000)
	/home/me/shop/cart_test.go:9 +0x1
`
	for trace, want := range map[string][]sdk.Frame{
		strings.ReplaceAll(panicked, "\n", "\r\n"): {
			{File: "C:/My Shop/cart.go", Line: 12, Function: "shop.(*Cart).Total"}, {File: "/home/me/shop/open.go", Line: 3, Function: "shop.Open"},
		},
		strings.Replace(panicked, "boom", "test timed out after 1s", 1): {{File: "/home/me/shop/cart_test.go", Line: 9, Function: "shop.TestCart"}},
		"--- FAIL: TestCart (0.00s)\n    cart_test.go:9: got 1\n":       {{File: "cart_test.go", Line: 9}},
		`File "a.py", line 3`: nil,
	} {
		if got := new(Runner).Frames(trace); !slices.Equal(got, want) {
			t.Errorf("%q gave %v", trace, got)
		}
	}
}
