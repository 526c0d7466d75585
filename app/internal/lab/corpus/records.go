package corpus

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bugmap/app/internal/source"
)

// ReadRecords reads JSON Lines, plain or under zstd. Accept checks and completes the record of each line.
func ReadRecords[T any](path string, accept func(record *T, line int) error) ([]T, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var text io.Reader = file
	if isCompressed(path) {
		decoder, err := zstd.NewReader(file)
		if err != nil {
			return nil, err
		}
		defer decoder.Close()
		text = decoder
	}
	records, err := parseRecords(text, accept)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return records, nil
}

func parseRecords[T any](text io.Reader, accept func(record *T, line int) error) (records []T, err error) {
	lines := bufio.NewScanner(transform.NewReader(text, unicode.BOMOverride(transform.Nop)))
	size := 0
	lines.Buffer(nil, recordLimit)
	for number := 1; lines.Scan(); number++ {
		size += len(lines.Bytes()) + 1
		if size > setLimit {
			return nil, fmt.Errorf("it holds over %d GiB", setLimit>>30)
		}
		if source.IsBlank(lines.Text()) {
			continue
		}
		var record T
		if err := json.Unmarshal(lines.Bytes(), &record); err != nil {
			return nil, cmp.Or(lines.Err(), fmt.Errorf("line %d: want one JSON object a line: %w", number, err))
		}
		if err := accept(&record, number); err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		records = append(records, record)
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("a record is over %d MiB", recordLimit>>20)
	}
	return records, lines.Err()
}
