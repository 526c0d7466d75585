package conformance

import (
	"context"
	"errors"
	"fmt"

	"bugmap/plugins/sdk"
)

// editsTried is how many of a text's edits, evenly spread, are parsed.
const editsTried = 200

// editsKeepToBounds asks for less than there is. The host refuses a reply that goes past the span or the limit.
func (s subject) editsKeepToBounds(ctx context.Context) error {
	all, _, err := s.plugin.Edits(ctx, s.text, s.whole(), 0)
	if err != nil || len(all) == 0 {
		return err
	}
	span := all[len(all)/2].Span
	inside, _, err := s.plugin.Edits(ctx, s.text, span, 0)
	if err != nil {
		return err
	}
	if len(inside) == 0 {
		return fmt.Errorf(
			"bytes %d to %d have an edit in the whole text's list, and none when asked for alone",
			span.Start,
			span.End,
		)
	}
	_, truncated, err := s.plugin.Edits(ctx, s.text, s.whole(), 1)
	if err == nil && truncated != (len(all) > 1) {
		return errors.New("truncated does not say whether there were more edits than the limit")
	}
	return err
}

func (s subject) editsLeaveTests(ctx context.Context) error {
	outline, err := s.outline(ctx)
	if err != nil {
		return err
	}
	edits, _, err := s.plugin.Edits(ctx, s.text, s.whole(), 0)
	for _, edit := range edits {
		if outline.TouchesTests(edit.Span) {
			return fmt.Errorf("%s at byte %d changes what the outline marks as a test", edit.Kind, edit.Start)
		}
	}
	return err
}

// editsParse has only the plugin's own parser to go by.
func (s subject) editsParse(ctx context.Context) error {
	original, err := s.outline(ctx)
	if err != nil {
		return err
	}
	edits, _, err := s.plugin.Edits(ctx, s.text, s.whole(), 0)
	if err != nil {
		return err
	}
	tried := min(len(edits), editsTried)
	var broken []sdk.Edit
	for i := range tried {
		edit := edits[i*len(edits)/tried]
		outline, err := subject{s.plugin, edit.Apply(s.text)}.outline(ctx)
		if err != nil {
			return err
		}
		if len(outline.Errors) > len(original.Errors) {
			broken = append(broken, edit)
		}
	}
	if 20*len(broken) > tried {
		return fmt.Errorf(
			"%d of %d do not, the first being %s at byte %d",
			len(broken),
			tried,
			broken[0].Kind,
			broken[0].Start,
		)
	}
	return nil
}
