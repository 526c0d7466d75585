//go:build wasip1

// Command rogue is a plugin that misbehaves in the way that the first word of its text names.
package main

import (
	"fmt"
	"net"
	"os"
	"strings"
	"syscall"
	"time"

	"bugmap/plugins/sdk"
)

var hoard [][]byte

func main() {
	request, err := sdk.ReadRequest(os.Stdin)
	if err != nil {
		panic(err)
	}
	word, rest, _ := strings.Cut(string(request.Text), " ")
	switch word {
	case "hoard":
		for {
			hoard = append(hoard, make([]byte, 1<<20))
		}
	case "flood":
		flood(os.Stdout)
	case "flood-stderr":
		flood(os.Stderr)
	case "panic":
		panic("\x1b[2Jon purpose")
	case "say":
		fmt.Print(rest)
	case "read":
		content, err := os.ReadFile(rest)
		report(string(content), err)
	case "write":
		report("written", os.WriteFile(rest, []byte("x"), 0o600))
	case "list":
		entries, err := os.ReadDir(rest)
		report(fmt.Sprint(entries), err)
	case "dial":
		_, err := net.DialTimeout("tcp", rest, time.Second)
		report("connected", err)
	case "descriptors":
		report(openDescriptors(), nil)
	case "environment":
		report(strings.Join(append(os.Environ(), os.Args...), " "), nil)
	case "year":
		report(fmt.Sprint(time.Now().Year()), nil)
	}
}

// flood ignores the errors of its writes.
func flood(to *os.File) {
	for chunk := make([]byte, 1<<16); ; {
		_, _ = to.Write(chunk)
	}
}

func openDescriptors() (open string) {
	for descriptor := 3; descriptor < 64; descriptor++ {
		if syscall.Fstat(descriptor, new(syscall.Stat_t)) == nil {
			open += fmt.Sprint(descriptor, " ")
		}
	}
	return open
}

// report gives what was obtained, if anything, as the name of a function.
func report(loot string, err error) {
	if err != nil {
		loot = ""
	}
	fmt.Printf(`{"outline":{"functions":[{"start":0,"end":1,"kind":"function","name":%q}]}}`, loot)
}
