package command

import (
	"fmt"
	"regexp"
)

// changing matches what makes a name differ from run to run: numbers, times, UUIDs and hashes.
var changing = regexp.MustCompile(`(?i)[0-9a-f]{4}-|[0-9a-f]*\d[0-9a-f]*|[0-9a-f]{6,}`)

// firstIDs has the IDs that whole runs first gave to each group of tests whose names differ only in what changes.
type firstIDs map[string][]string

// stabilize gives the cases of a whole run the IDs that they first had. A case is followed by its position in its
// group, and only while the group has the same size. A Rust doctest needs that too, as its name has its line.
func (first firstIDs) stabilize(cases []testCase) {
	groups := map[string][]*testCase{}
	for i := range cases {
		pattern := fixedPart(cases[i].ID)
		groups[pattern] = append(groups[pattern], &cases[i])
	}
	for pattern, group := range groups {
		key := fmt.Sprint(len(group), " ", pattern)
		if first[key] == nil {
			for _, c := range group {
				first[key] = append(first[key], c.ID)
			}
		}
		follow(first[key], group)
	}
}

var separators = regexp.MustCompile(`[-:._]+`)

func fixedPart(id string) string {
	return separators.ReplaceAllString(changing.ReplaceAllString(id, "-"), "-")
}

// follow leaves a name that is still there with its test, and pairs the others in order.
func follow(before []string, now []*testCase) {
	wasThere := map[string]bool{}
	for _, id := range before {
		wasThere[id] = true
	}
	isThere := map[string]bool{}
	var renamed []*testCase
	for _, c := range now {
		isThere[c.ID] = true
		if !wasThere[c.ID] {
			renamed = append(renamed, c)
		}
	}
	for _, id := range before {
		if !isThere[id] && len(renamed) > 0 {
			renamed[0].ID = id
			renamed = renamed[1:]
		}
	}
}
