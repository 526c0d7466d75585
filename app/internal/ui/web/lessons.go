package web

import (
	"context"

	"bugmap/app/internal/teach/lesson"
)

// Lessons gives the stored course, which needs no reader.
func (a *App) Lessons(context.Context, struct{}) (*lesson.Course, error) {
	return lesson.Stored()
}
