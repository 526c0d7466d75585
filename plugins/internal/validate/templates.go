package validate

import (
	"fmt"
	"regexp"

	"bugmap/plugins/sdk"
)

func templates(declared sdk.Templates) error {
	for _, expression := range []string{declared.ExpectsError, declared.Handler} {
		compiled, err := regexp.Compile(expression)
		if expression != "" && (err != nil || compiled.NumSubexp() == 0) {
			return fmt.Errorf("%q, in templates, is not a regular expression with a group", Printable(expression))
		}
	}
	return nil
}
