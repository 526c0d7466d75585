// Package pager splits a list of results into pages and draws the links between them.
package pager

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Page is one page of a list. Pages are numbered from 1.
type Page struct {
	number, size, total int
}

// New returns the page nearest to number in a list of total items.
func New(number, size, total int) (Page, error) {
	if size < 1 || total < 0 {
		return Page{}, errors.New("pager: invalid size or total")
	}
	p := Page{size: size, total: total}
	p.number = max(1, min(number, p.Count()))
	return p, nil
}

// Count returns the number of pages. An empty list has one.
func (p Page) Count() int {
	return max(1, (p.total+p.size-1)/p.size)
}

// Bounds returns the page's half-open range of item indexes.
func (p Page) Bounds() (start, end int) {
	start = (p.number - 1) * p.size
	return start, min(start+p.size, p.total)
}

// Summary returns a caption such as "11-20 of 45".
func (p Page) Summary() string {
	if p.total == 0 {
		return "no results"
	}
	start, end := p.Bounds()
	return fmt.Sprintf("%d-%d of %d", start+1, end, p.total)
}

// Nearby returns the page numbers within radius of this page.
func (p Page) Nearby(radius int) []int {
	first := max(1, p.number-radius)
	last := min(p.Count(), p.number+radius)
	var numbers []int
	for n := first; n < last; n++ {
		numbers = append(numbers, n)
	}
	return numbers
}

// Links draws a navigation bar such as "< 3 [4] 5 >".
func (p Page) Links(radius int) string {
	if p.Count() == 1 {
		return ""
	}
	var parts []string
	if p.number > 1 {
		parts = append(parts, "<")
	}
	for _, n := range p.Nearby(radius) {
		label := strconv.Itoa(n)
		if n == p.number {
			label = "[" + label + "]"
		}
		parts = append(parts, label)
	}
	if p.number < p.Count() {
		parts = append(parts, ">")
	}
	return strings.Join(parts, " ")
}
