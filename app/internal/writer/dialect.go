package writer

import (
	"cmp"
	"fmt"
	"strings"
)

// reasoningTokens is what a model gets besides its answer, if it reasons though it was asked not to.
const reasoningTokens = 8192

// dialect is what a server has been seen to need. The zero value suits ollama and llama.cpp.
type dialect struct {
	// refused has the parameters that its model does not take.
	refused map[string]bool
	reasons bool
}

// optionalParameters may be left out. OpenAI's reasoning models refuse the first three, and its other models the last.
var optionalParameters = []string{"max_tokens", "temperature", "top_p", "reasoning_effort"}

func (d *dialect) limit(request Request) int {
	if d.reasons {
		return request.MaxTokens + reasoningTokens
	}
	return request.MaxTokens
}

func (d *dialect) body(model string, request Request, sample int) map[string]any {
	body := map[string]any{
		"model":          model,
		"messages":       request.Messages,
		"seed":           request.Seeds[sample],
		"max_tokens":     d.limit(request),
		"temperature":    request.Temperature,
		"top_p":          cmp.Or(request.TopP, 1),
		"stream":         true,
		"stream_options": map[string]bool{"include_usage": true},
		// Without it, ollama has every model reason that can.
		"reasoning_effort": "none",
	}
	if d.refused["max_tokens"] { // ollama does not know the newer name
		body["max_completion_tokens"] = body["max_tokens"]
	}
	for name := range d.refused {
		delete(body, name)
	}
	return body
}

// adapt takes a server's complaint of a request. If that names a parameter that can be left out, it gives a notice.
func (d *dialect) adapt(complaint string) (notice string, canRetry bool) {
	for _, name := range optionalParameters {
		isNamed := strings.Contains(complaint, name) ||
			name == "reasoning_effort" && strings.Contains(complaint, "reasoning")
		// A limit that is too high for the model is named too, and leaving that out would lift it.
		isRenamed := name != "max_tokens" || strings.Contains(complaint, "max_completion_tokens")
		if !isNamed || !isRenamed || d.refused[name] {
			continue
		}
		if d.refused == nil {
			d.refused = map[string]bool{}
		}
		d.refused[name] = true
		if name == "max_tokens" {
			return "", true
		}
		return fmt.Sprintf("the writer's model takes no %s, so it goes by its own", name), true
	}
	return "", false
}
