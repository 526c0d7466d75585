package subtitles

import (
	"reflect"
	"testing"
)

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func parse(t *testing.T, text string) []Cue {
	t.Helper()
	cues, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return cues
}

func TestParsesACueOfTwoLines(t *testing.T) {
	cues := parse(t, "1\r\n01:00:01,000 --> 01:00:02,500\r\nWait.\r\nListen.\r\n")
	equal(t, cues, []Cue{{3_601_000, 3_602_500, "Wait.\nListen."}})
}

func TestParsesAnEmptyFile(t *testing.T) {
	equal(t, len(parse(t, "\n")), 0)
}

func TestRejectsAMalformedTimestamp(t *testing.T) {
	if _, err := Parse("1\nsoon --> later\nHello.\n"); err == nil {
		t.Error("got no error")
	}
}

func TestShiftDelaysCues(t *testing.T) {
	equal(t, Shift([]Cue{{100, 900, "Go."}}, 250), []Cue{{350, 1150, "Go."}})
}

func TestShiftTrimsTheOpening(t *testing.T) {
	cues := []Cue{{0, 400, "Ready."}, {450, 900, "Go."}}
	equal(t, Shift(cues, -500), []Cue{{0, 400, "Go."}})
}

func TestFormatsAnOpeningCue(t *testing.T) {
	equal(t, Format([]Cue{{500, 62_040, "Rain."}}), "1\n00:00:00,500 --> 00:01:02,040\nRain.\n")
}

func TestFormatsALateTimestamp(t *testing.T) {
	equal(t, FormatTime(5_025_678), "01:23:45,678")
}

func TestRoundTrip(t *testing.T) {
	const text = "1\n00:00:05,000 --> 00:00:07,000\nMorning.\n\n2\n00:42:10,000 --> 00:42:12,250\nNight.\n"
	equal(t, Format(parse(t, text)), text)
}
