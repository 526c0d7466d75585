package pager

import (
	"strings"
	"testing"
)

// page returns a page of ten items.
func page(t *testing.T, number, total int) Page {
	t.Helper()
	p, err := New(number, 10, total)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func TestRejectsZeroSize(t *testing.T) {
	if _, err := New(1, 0, 45); err == nil {
		t.Error("got no error")
	}
}

func TestCountIncludesAPartialPage(t *testing.T) {
	equal(t, page(t, 1, 41).Count(), 5)
}

func TestSummaryOfAMiddlePage(t *testing.T) {
	equal(t, page(t, 2, 45).Summary(), "11-20 of 45")
}

func TestNumberPastTheEndShowsTheLastPage(t *testing.T) {
	equal(t, page(t, 99, 45).Summary(), "41-45 of 45")
}

func TestSummaryOfAnEmptyList(t *testing.T) {
	equal(t, page(t, 1, 0).Summary(), "no results")
}

func TestSinglePageHasNoLinks(t *testing.T) {
	equal(t, page(t, 1, 7).Links(2), "")
}

func TestFirstPageHasNoBackLink(t *testing.T) {
	equal(t, strings.HasPrefix(page(t, 1, 90).Links(2), "[1] 2"), true)
}

func TestLinksOfAMiddlePage(t *testing.T) {
	equal(t, page(t, 4, 90).Links(1), "< 3 [4] 5 >")
}

func TestLinksOfTheLastPage(t *testing.T) {
	equal(t, page(t, 9, 90).Links(2), "< 7 8 [9]")
}
