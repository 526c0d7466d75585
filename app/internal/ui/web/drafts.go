package web

import (
	"context"
	"fmt"
)

// Draft is something that the user typed or earned, which must outlast the server's port.
type Draft struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Drafts gives them by name. If they cannot be read, the page still opens.
func (a *App) Drafts(context.Context, struct{}) (map[string]string, error) {
	drafts, err := a.core.Drafts()
	if err != nil {
		a.Notify(fmt.Sprintf("Your scratch pad and lessons start empty: %v", err))
	}
	return drafts, nil
}

// KeepDraft stores one. The page sends them in turn.
func (a *App) KeepDraft(_ context.Context, draft Draft) error {
	err := a.core.KeepDraft(draft.Name, draft.Text)
	if err != nil {
		a.Notify(fmt.Sprintf("What you type is kept only in this browser: %v", err))
	}
	return err
}
