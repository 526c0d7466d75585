package exercise

import (
	"encoding/csv"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"bugmap/app/internal/source"
)

// MostStudents is the limit of one class.
const MostStudents = 2000

// Numbered names count students student-01, student-02 and so on.
func Numbered(count int) (students []string, err error) {
	for i := range min(count, MostStudents+1) {
		students = append(students, fmt.Sprintf("student-%0*d", max(len(strconv.Itoa(count)), 2), i+1))
	}
	return students, checkStudents(students)
}

// Roster reads one name from each line that is not blank.
func Roster(text string) (students []string, err error) {
	if !utf8.ValidString(text) {
		return nil, errors.New("its encoding cannot be told: save it as UTF-8")
	}
	for line := range strings.Lines(text) {
		if name := strings.TrimSpace(line); name != "" {
			students = append(students, name)
		}
	}
	return students, checkStudents(students)
}

// RosterOfCSV reads a spreadsheet with one name in each row.
func RosterOfCSV(text string) (students []string, err error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.FieldsPerRecord = -1
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, row := range rows {
		hasMoreColumns := !source.IsBlank(strings.Join(row[1:], "")) || strings.Contains(row[0], ";")
		if hasMoreColumns {
			return nil, fmt.Errorf("%.80q has several columns: keep only that of the names, with no heading",
				strings.Join(row, ","))
		}
		names = append(names, row[0])
	}
	return Roster(strings.Join(names, "\n"))
}

// checkStudents makes sure that each name can be that of a folder of its own, on any system.
func checkStudents(students []string) error {
	if len(students) == 0 {
		return errors.New("there are no students")
	} else if len(students) > MostStudents {
		return fmt.Errorf("a class has at most %d students", MostStudents)
	}
	const longest, reserved = 200, `/\:*?"<>|`
	seen := map[string]string{}
	for _, name := range students {
		if name == "" || len(name) > longest || name[0] == '.' || strings.ContainsAny(name, reserved) ||
			strings.ContainsFunc(name, unicode.IsControl) {
			return fmt.Errorf(
				"%q cannot name a folder: give one short name on each line, with no dot in front and none of %s",
				name,
				reserved,
			)
		}
		if other, taken := seen[studentKey(name)]; taken {
			return fmt.Errorf("%q and %q would share a folder", other, name)
		}
		seen[studentKey(name)] = name
	}
	return nil
}

// moodleEnding is what Moodle adds to a student's name, for the folder of their files.
var moodleEnding = regexp.MustCompile(`_\d+_assignsubmission_file_?$`)

// studentKey is the same for a student's name and for what systems make of it. Windows drops a dot at the end.
func studentKey(name string) string {
	return strings.TrimRight(moodleEnding.ReplaceAllString(folded(name), ""), ". ")
}

// folded is the same for names that some file systems take to be one.
func folded(name string) string { return cases.Fold().String(norm.NFC.String(name)) }
