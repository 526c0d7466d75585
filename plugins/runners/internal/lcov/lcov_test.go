package lcov

import (
	"reflect"
	"testing"

	"bugmap/plugins/sdk"
)

func TestParse(t *testing.T) {
	report := "TN:\r\nSF:C:\\a.c\r\nFN:1,f\r\nDA:3,1e+06\r\nDA:2,0\r\nDA:x,1\r\nend_of_record\r\nDA:9,1\n" +
		"SF:unused.c\nDA:1,0\nend_of_record\nSF:C:\\a.c\nDA:1,2,checksum\nDA:3,1\nDA:4,-1"
	if got, want := Parse([]byte(report)), (sdk.Lines{`C:\a.c`: {1, 3}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
