package validate

import (
	"errors"
	"fmt"
	"regexp"

	"bugmap/plugins/sdk"
)

func templates(declared sdk.Templates) error {
	expressions := []string{
		declared.ExpectsError, declared.Handler, declared.Uninterpolated, declared.Undefined, declared.ImportLine,
		declared.Missing, declared.EmptyValue, declared.MissingArgument,
	}
	for _, expression := range expressions {
		compiled, err := regexp.Compile(expression)
		if expression != "" && (err != nil || compiled.NumSubexp() == 0) {
			return fmt.Errorf("%q, in templates, is not a regular expression with a group", Printable(expression))
		}
	}
	if (declared.And == "") != (declared.Not == "") || (declared.Or == "") != (declared.Not == "") {
		return errors.New(`templates must have all of "and", "or" and "not", or none of them`)
	}
	return nil
}
