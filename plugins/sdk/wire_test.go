package sdk_test

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"bugmap/plugins/sdk"
)

// Plugins that are already built depend on these bytes.
const aggregateWire = `{"contract":1,"text_bytes":3,"token_count":1,"op":"aggregate","unit":"line","reduction":"max",` +
	`"outline":{"comments":[{"start":2,"end":3}]}}` + "\n" +
	"\xff\n#" + "\x00\x00\x00\x00" + "\x02\x00\x00\x00" + "\x00\x00\x00\x00\x00\x00\xf8\x3f"

func TestWireFormat(t *testing.T) {
	request := &sdk.Request{
		Op:        sdk.OpAggregate,
		Text:      []byte("\xff\n#"),
		Unit:      sdk.ByLine,
		Reduction: sdk.Max,
		Outline: sdk.Outline{
			Comments: []sdk.Span{{Start: 2, End: 3}},
		},
		Tokens: []sdk.Token{{Span: sdk.Span{End: 2}, Score: 1.5}},
	}
	if wire, err := request.Encode(); err != nil || string(wire) != aggregateWire {
		t.Errorf("encoded as %q, %v", wire, err)
	}
	if read, err := sdk.ReadRequest(strings.NewReader(aggregateWire)); err != nil || !reflect.DeepEqual(read, request) {
		t.Errorf("read as %+v, %v", read, err)
	}
}

func TestServe(t *testing.T) {
	for request, want := range map[string]string{
		aggregateWire:                        `{"scores":[{"start":0,"end":2,"index":0,"tokens":1,"value":1.5}]}`,
		aggregateWire[:len(aggregateWire)-1]: `{"error":"the request is shorter than its header says: unexpected EOF"}`,
		`{"contract":2}` + "\n":              `{"error":"the request is for contract 2, not 1"}`,
		`{"contract":1,"op":"edits"}` + "\n": `{"error":"unknown op \"edits\""}`,
	} {
		var reply bytes.Buffer
		if err := (sdk.Language{}).Serve(
			strings.NewReader(request),
			&reply,
		); err != nil ||
			reply.String() != want+"\n" {
			t.Errorf("got %s, %v; want %s", &reply, err, want)
		}
	}
}
