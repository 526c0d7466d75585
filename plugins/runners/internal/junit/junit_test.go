package junit

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/htmlindex"

	"bugmap/plugins/sdk"
)

const report = `<?xml version="1.0" encoding="ISO-8859-1"?>
<testsuites><testsuite name="outer"><testsuite name="inner">
<testcase classname="a.B" name="fails" time="1,200.5"><failure message="1 &lt; 2">at B.java:3</failure><system-out>` + "\x1bsaid\xff" + `</system-out></testcase>
</testsuite>
<testcase name="throws" file="b.py"><error><![CDATA[Boom
more]]></error></testcase>
<testcase name="waits" time="NaN"><skipped/></testcase>
</testsuite><testcase name="passes"/></testsuites>`

func TestParse(t *testing.T) {
	want := []Case{
		{
			Class:   "a.B",
			Name:    "fails",
			Outcome: sdk.Failed,
			Seconds: 1200.5,
			Message: "1 < 2",
			Trace:   "at B.java:3",
			Output:  "saidÿ",
		},
		{Name: "throws", File: "b.py", Outcome: sdk.Failed, Message: "Boom", Trace: "Boom\nmore"},
		{Name: "waits", Outcome: sdk.Skipped},
		{Name: "passes", Outcome: sdk.Passed},
	}
	if got, err := Parse([]byte(report)); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, err := Parse([]byte(report[:len(report)-20])); err == nil || len(got) != 3 {
		t.Errorf("a report that was cut short gave %+v, %v", got, err)
	}
}

func TestAReportIsReadInItsDeclaredEncoding(t *testing.T) {
	for _, c := range []struct{ declared, actual, name string }{
		{"ISO-8859-1", "latin1", "réduction"},
		{"Shift_JIS", "shift_jis", "割引"},
		{"UTF-16", "utf-16le", "réduction"},
		{"UTF-16", "utf-16be", "réduction"},
		{"utf-16", "utf-8", "réduction"},
	} {
		text := `<?xml version="1.0" encoding="` + c.declared + `"?><testsuite><testcase name="` + c.name + `"/></testsuite>`
		if strings.HasPrefix(c.actual, "utf-16") {
			text = "\ufeff" + text
		}
		encoding, _ := htmlindex.Get(c.actual)
		report, _ := encoding.NewEncoder().Bytes([]byte(text))
		cases, err := Parse(report)
		if !IsReport(report) || err != nil || len(cases) != 1 || cases[0].Name != c.name {
			t.Errorf("%s: %v, %v", c.actual, cases, err)
		}
	}
	if _, err := Parse([]byte(`<?xml version="1.0" encoding="x-none"?><testsuite/>`)); err == nil {
		t.Error("an unknown encoding was read")
	}
}
