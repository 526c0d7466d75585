package cli

import (
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
)

func TestSARIFHashesLinesAsTheyAreStored(t *testing.T) {
	t.Chdir(t.TempDir())
	writeAll(t, map[string]string{"marked.py": "\ufeffa = 1\r\nb = 2", "accents.py": "é = \"😀\"\n"})
	want := map[string][]string{
		"marked.py":  {"961df73c1762e588:1", "925d366a134f6008:1"},
		"accents.py": {"dd3f77404d49f4f4:1"},
	}
	whole := scanTiny(t, "--format", "sarif").stdout
	log, err := sarif.FromString(whole)
	check(t, err)
	if len(log.Runs[0].Results) != len(want) {
		t.Fatal(whole)
	}
	for _, result := range log.Runs[0].Results {
		place := result.Locations[0].PhysicalLocation
		hash := want[*place.ArtifactLocation.URI][*place.Region.StartLine-1]
		if got := result.PartialFingerprints; got["primaryLocationLineHash"] != hash || got["bugmap/v1"] == "" {
			t.Errorf("want %s in %v", hash, got)
		}
	}

	shards := scanShards(t, 2)
	if merged := run(t, "merge", "--format", "sarif", shards[0], shards[1]); merged.stdout != whole {
		t.Errorf("%+v differs from %s", merged, whole)
	}
}
