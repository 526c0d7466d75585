package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"bugmap/app/internal/report"
)

// terminalOf finds out what an output can show. A pipe or a file gets no colour, and whole lines.
func terminalOf(w io.Writer) report.Terminal {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" || !enableEscapes(file) {
		return report.Terminal{}
	}
	width, _, _ := term.GetSize(int(file.Fd()))
	if width <= 0 {
		width = 80
	}
	return report.Terminal{Colour: os.Getenv("NO_COLOR") == "", Width: width}
}

// colouredTerminal applies --color.
func colouredTerminal(w io.Writer, when string) report.Terminal {
	terminal := terminalOf(w)
	terminal.Colour = when == "always" || when == "auto" && terminal.Colour
	return terminal
}

// console is stderr: messages, under which a terminal shows one line of progress.
type console struct {
	mutex   sync.Mutex
	out     io.Writer
	width   int // 0 unless out is a terminal
	notices []string
	relay   func(notice string) // may be nil

	task           string
	started, drawn time.Time
	startedAt      int64
	showing        bool
}

func newConsole(out io.Writer) *console { return &console{out: out, width: terminalOf(out).Width} }

// say prints a message, which may hold untrusted text.
func (c *console) say(message string) {
	c.clear()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	prefix := "bugmap: "
	for line := range strings.SplitSeq(strings.TrimSpace(message), "\n") {
		fmt.Fprintln(c.out, prefix+report.Plain(line))
		prefix = "  "
	}
}

// notice prints a message, and records it for the report.
func (c *console) notice(message string) {
	c.say(message)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.notices = append(c.notices, message)
	if c.relay != nil {
		c.relay(message)
	}
}

// noticeOnce drops duplicates, which come from several shards or from reading a file twice.
func (c *console) noticeOnce(message string) {
	c.mutex.Lock()
	isDuplicate := slices.Contains(c.notices, message)
	c.mutex.Unlock()
	if !isDuplicate {
		c.notice(message)
	}
}

// relayNotices passes on every notice, past and to come, as nobody may be looking at the terminal.
func (c *console) relayNotices(relay func(string)) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, message := range c.notices {
		relay(message)
	}
	c.relay = relay
}

func (c *console) clear() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.showing {
		fmt.Fprint(c.out, "\r\x1b[K")
		c.showing = false
	}
}

func (c *console) download(file string, done, total int64) {
	c.progress(fmt.Sprintf("Downloading %s (%s)", file, humanize.Bytes(uint64(total))), done, total)
}

func (c *console) copying(file string, done, total int64) { c.progress("Copying "+file, done, total) }

func (c *console) scanning(done, total int64) { c.progress("Scanning", done, total) }

// progress redraws a terminal's line ten times a second. A log gets a line every ten seconds.
func (c *console) progress(task string, done, total int64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	now := time.Now()
	interval := 100 * time.Millisecond
	if c.width == 0 {
		interval = 10 * time.Second
	}
	if task != c.task {
		c.task = task
		c.started = now
		c.startedAt = done
		c.drawn = time.Time{}
		if c.width == 0 {
			c.drawn = now
		}
	}
	if now.Sub(c.drawn) < interval {
		return
	}
	c.drawn = now
	task = report.Plain(task)
	bar := progressBar(done, total, done-c.startedAt, now.Sub(c.started))
	if c.width == 0 {
		fmt.Fprintln(c.out, task+bar)
		return
	}
	line := runewidth.Truncate(task, max(c.width-1-runewidth.StringWidth(bar), 1), "…") + bar
	fmt.Fprint(c.out, "\r"+runewidth.Truncate(line, c.width-1, "")+"\x1b[K")
	c.showing = true
}

// progressBar estimates the time left from the work done in the elapsed time, which is gained.
func progressBar(done, total, gained int64, elapsed time.Duration) string {
	const cells = 16
	if total == 0 && done == 0 {
		return "…"
	} else if total == 0 {
		return fmt.Sprintf(" (%d)", done)
	}
	scoreFlag := min(float64(done)/float64(max(total, 1)), 1)
	filled := int(scoreFlag * cells)
	line := fmt.Sprintf(
		" %s%s %3d%%",
		strings.Repeat("█", filled),
		strings.Repeat("░", cells-filled),
		int(100*scoreFlag),
	)
	if gained > 0 && elapsed >= time.Second {
		left := time.Duration(float64(elapsed) * float64(max(total-done, 0)) / float64(gained))
		line += fmt.Sprintf(", %v left", left.Round(time.Second))
	}
	return line
}
