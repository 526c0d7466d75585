package repair

import (
	"slices"
	"testing"

	"bugmap/app/internal/source"
)

func TestANumberIsSolvedForOnlyWhereTheFailuresPinItDown(t *testing.T) {
	for _, c := range []struct {
		code           string
		messages, want []string
	}{
		{`{"eu": 9, "us": 4}`, []string{"assert 9 == 17\n + where 9 = fee('eu')"}, []string{"17"}},
		{"9.0", []string{"expected:<17> but was:<9>"}, []string{"17.0"}},
		{"x * 0.15", []string{"assert 15.0 == 20"}, nil},
		{"x * 0.15", []string{"assert 15.0 == 20", "assert 4.5 == 6"}, []string{"0.2", "0.1125"}},
		{"x + 30", []string{"got 35, want 47", "got 38, want 50"}, []string{"42", "18"}},
		{"x + 30", []string{"got 35, want 47", "got 38, want 51"}, nil},
		{"return 0", []string{"assert 0 == 42"}, nil},
		{"utf8(x9)", []string{"assert 9 == 8"}, nil},
	} {
		var got []string
		for _, edit := range numberEdits(source.New("a", []byte(c.code)), source.Span{End: len(c.code)}, c.messages) {
			got = append(got, edit.Replacement)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q in %q gives %q", c.messages, c.code, got)
		}
	}
}
