package jvm

import (
	"bugmap/plugins/runners/internal/paths"

	"cmp"
	"regexp"
	"strings"
)

// buildLog is what Maven's debug log tells of a build. Unlike a plugin that prints class paths, it needs no download,
// and has each plugin's parameters as Maven evaluated them.
type buildLog struct {
	mavenHome, javaHome, javaVersion, repository, settings string
	executions                                             []execution
	errors                                                 string
}

// execution is one goal of a plugin, run on one module.
type execution struct {
	plugin, goal, module string
	// javaHome is its toolchain's, if it has one.
	javaHome   string
	parameters map[string]string
}

var (
	executionLine = regexp.MustCompile(
		`^\[INFO\] --- (?:maven-)?([^:]+?)(?:-maven-plugin|-plugin)?:[^:]+:(\S+) .*@ (\S+) ---`,
	)
	javaLine = regexp.MustCompile(`^Java version: ([^,]+)(?:.*, runtime: (.*))?`)
)

func parseBuildLog(text string) (log buildLog) {
	var errors strings.Builder
	current, configuring, last := &execution{}, false, ""
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		take := func(prefix string, into *string) {
			if value, found := strings.CutPrefix(line, prefix); found && *into == "" {
				*into = paths.Slashed(value)
			}
		}
		switch {
		case strings.HasPrefix(line, "[INFO] --- "):
			if parts := executionLine.FindStringSubmatch(line); parts != nil {
				log.executions = append(
					log.executions,
					execution{plugin: parts[1], goal: parts[2], module: parts[3], parameters: map[string]string{}},
				)
				current = &log.executions[len(log.executions)-1]
			}
		case current.parameters != nil && (strings.HasPrefix(line, "[DEBUG]   (f) ") || strings.HasPrefix(line, "[DEBUG]   (s) ")):
			name, value, _ := strings.Cut(line[len("[DEBUG]   (f) "):], " = ")
			current.parameters[name], configuring, last = value, true, name
		case configuring && !strings.HasPrefix(line, "["):
			current.parameters[last] += " " + line
		case strings.HasPrefix(line, "[ERROR] "):
			errors.WriteString(line + "\n")
		case strings.HasPrefix(line, "[INFO] Toolchain in "):
			_, home, _ := strings.Cut(line, "JDK[")
			current.javaHome = paths.Slashed(strings.TrimSuffix(home, "]"))
		case strings.HasPrefix(line, "Java version: "):
			if parts := javaLine.FindStringSubmatch(line); parts != nil && log.javaVersion == "" {
				log.javaVersion = parts[1]
				log.javaHome = paths.Slashed(parts[2])
			}
		default:
			configuring = false
			take("Maven home: ", &log.mavenHome)
			take("Java home: ", &log.javaHome)
			take("[DEBUG] Using local repository at ", &log.repository)
			take("[DEBUG] Reading user settings from ", &log.settings)
		}
	}
	log.javaHome = strings.TrimSuffix(log.javaHome, "/jre")
	log.errors, _, _ = strings.Cut(errors.String(), "[ERROR] To see the full stack trace")
	return log
}

// first gives the first of these parameters that is set. Plugins have renamed some over the years.
func (e execution) first(names ...string) (value string) {
	for _, name := range names {
		value = cmp.Or(value, e.parameters[name])
	}
	return value
}

// list reads a list or a map as Java prints them.
func (e execution) list(names ...string) []string {
	value := e.first(names...)
	if len(value) <= len("[]") {
		return nil
	}
	return strings.Split(value[1:len(value)-1], ", ")
}

func (e execution) paths(names ...string) (slashed []string) {
	for _, name := range e.list(names...) {
		slashed = append(slashed, paths.Slashed(name))
	}
	return slashed
}

// pairs reads a map, as NAME=VALUE.
func (e execution) pairs(name string) (pairs []string) {
	for _, part := range e.list(name) {
		if len(pairs) > 0 && !strings.Contains(part, "=") {
			pairs[len(pairs)-1] += ", " + part
		} else {
			pairs = append(pairs, part)
		}
	}
	return pairs
}

func (e execution) is(name string) bool { return e.parameters[name] == "true" }
