package validate

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"bugmap/plugins/sdk"
)

var (
	plainFileName = regexp.MustCompile(`^\w[\w.+-]{0,127}$`)
	sha256Hex     = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

// Manifest checks that this host can use the plugin, and that all that will be shown of it is safe to show.
func Manifest(m *sdk.Manifest) error {
	switch {
	case m.Contract != sdk.Contract:
		return fmt.Errorf("it is for contract %d, and this bugmap speaks contract %d", m.Contract, sdk.Contract)
	case m.Kind != sdk.LanguageKind && m.Kind != sdk.RunnerKind:
		return fmt.Errorf("this bugmap does not know plugins of kind %q", Printable(string(m.Kind)))
	case !IsWord(m.Name):
		return notWord("name", m.Name)
	case m.Version != Printable(m.Version):
		return errors.New("its version must be one short line of printable text")
	case !plainFileName.MatchString(m.Module):
		return fmt.Errorf("its module, %q, must be the name of a file beside the manifest", Printable(m.Module))
	case m.SHA256 != "" && !sha256Hex.MatchString(m.SHA256):
		return errors.New("its sha256 must be 64 lower-case hexadecimal digits")
	case m.Language != "" && !IsWord(m.Language):
		return notWord("language", m.Language)
	case m.TemplatesFrom != "" && !IsWord(m.TemplatesFrom):
		return notWord("templates_from", m.TemplatesFrom)
	}
	return errors.Join(
		namePatterns(m.Files),
		namePatterns(m.ScriptFiles),
		words("op", m.Ops),
		words("reduction", m.Reductions),
		offers(m),
		conventions(m.Conventions),
		templates(m.Templates),
	)
}

func offers(m *sdk.Manifest) error {
	outlines, aggregates := slices.Contains(m.Ops, sdk.OpOutline), slices.Contains(m.Ops, sdk.OpAggregate)
	switch {
	case m.Kind == sdk.RunnerKind:
		return offersOfRunner(m)
	case !outlines && !aggregates:
		return errors.New("its ops must include outline or aggregate")
	case outlines != (len(m.Files) > 0) || outlines != (m.Language != ""):
		return errors.New("the outline op, files and language belong together: give all three or none")
	case aggregates != (len(m.Reductions) > 0):
		return errors.New("the aggregate op and reductions belong together: give both or neither")
	}
	return nil
}

func offersOfRunner(m *sdk.Manifest) error {
	for _, op := range []sdk.Op{sdk.OpDetect, sdk.OpPrepare, sdk.OpList, sdk.OpRun} {
		if !slices.Contains(m.Ops, op) {
			return fmt.Errorf("a runner's ops must include %s", op)
		}
	}
	if m.Language != "" || len(m.Files)+len(m.Reductions) > 0 {
		return errors.New("a runner has no language, files or reductions")
	}
	return nil
}

func words[Word ~string](what string, list []Word) error {
	for _, name := range list {
		if !IsWord(string(name)) {
			return notWord(what, string(name))
		}
	}
	return nil
}

func notWord(what, name string) error {
	return fmt.Errorf(
		"the %s %q must be a lower-case letter, then up to 39 more, digits, - or _",
		what,
		Printable(name),
	)
}
