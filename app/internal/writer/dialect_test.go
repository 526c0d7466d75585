package writer

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"bugmap/model"
)

const codeReply = "```py\nright\n```\n"

// writeTo asks for code from a server that answers a decoded request with events, or with a refusal.
func writeTo(
	t *testing.T,
	prompt string,
	answer func(body map[string]any) (events, refusal string),
) ([]Reply, string, error) {
	t.Helper()
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body map[string]any
		_ = json.NewDecoder(r.Body).Decode(&body)
		events, refusal := answer(body)
		if refusal != "" {
			w.WriteHeader(http.StatusBadRequest)
			events = fmt.Sprintf(`{"error": {"message": %q, "type": "invalid_request_error"}}`, refusal)
		}
		fmt.Fprint(w, events)
	}))
	defer mock.Close()
	s, notices := connect(t, Options{ServerModel: "m", Name: mock.URL})
	replies, err := s.Write(t.Context(), Request{
		Messages: []model.Message{
			{Role: "user", Content: prompt},
		},
		Seeds:       []uint64{1, 2},
		MaxTokens:   50,
		Temperature: 0.8,
		Stream:      func(_ int, text string) bool { return !HasCode(text) },
	})
	return replies, strings.Join(*notices, "\n"), err
}

// streamed has an event for each line of the text, then the reason that it ended, and last the usage.
func streamed(field, text, finish string, reasoningTokens int) (events string) {
	for line := range strings.Lines(text) {
		events += fmt.Sprintf("data: {\"choices\":[{\"delta\":{%q:%q}}]}\n\n", field, line)
	}
	return events + fmt.Sprintf("data: {\"choices\":[{\"delta\":{},\"finish_reason\":%q}]}\n\n", finish) +
		fmt.Sprintf(`data: {"choices":[],"usage":{"prompt_tokens":9,"completion_tokens":7,`+
			`"completion_tokens_details":{"reasoning_tokens":%d}}}`+"\n\ndata: [DONE]\n\n", reasoningTokens)
}

func wantCode(t *testing.T, replies []Reply, err error) {
	t.Helper()
	if err != nil || len(replies) != 2 || replies[1].Code() != "right\n" || replies[1].CutOff {
		t.Errorf("%+v, %v", replies, err)
	}
}

func TestOllamaIsAskedNotToReason(t *testing.T) {
	replies, notices, err := writeTo(t, "fix", func(body map[string]any) (string, string) {
		if body["reasoning_effort"] != "none" || body["max_tokens"] != 50.0 {
			return streamed("reasoning", "Hmm.\n", "length", 0), ""
		}
		return streamed("content", codeReply, "stop", 0), ""
	})
	wantCode(t, replies, err)
	if strings.Contains(notices, "\n") {
		t.Error(notices)
	}
}

func TestAModelThatOnlyReasonsIsAnError(t *testing.T) {
	for field, text := range map[string]string{"reasoning": "Hmm.\n", "content": "<think>Hmm.\n"} {
		_, _, err := writeTo(
			t,
			"fix",
			func(map[string]any) (string, string) { return streamed(field, text, "length", 0), "" },
		)
		if err == nil || !strings.Contains(err.Error(), "reasoning, and gave no answer") {
			t.Error(err)
		}
	}
}

func TestOpenAIsRefusalsAreFollowed(t *testing.T) {
	calls := 0
	replies, notices, err := writeTo(t, "fix", func(body map[string]any) (string, string) {
		calls++
		limit, _ := body["max_completion_tokens"].(float64)
		switch {
		case body["max_tokens"] != nil:
			return "", "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
		case body["temperature"] != nil:
			return "", "Unsupported value: 'temperature' does not support 0.8 with this model. Only the default (1) value is supported."
		case body["reasoning_effort"] != nil:
			return "", "Unsupported value: 'reasoning_effort' does not support 'none' with this model."
		case limit < 1000: // its reasoning is not sent
			return streamed("content", "", "length", int(limit)), ""
		}
		return streamed("content", codeReply, "stop", 900), ""
	})
	wantCode(t, replies, err)
	if calls != 6 || !strings.Contains(notices, "takes no temperature") || !strings.Contains(notices, "reasons") {
		t.Error(calls, notices)
	}
}

func TestReasoningWithOnlyItsClosingTagIsNoAnswer(t *testing.T) {
	replies, _, err := writeTo(t, "fix", func(map[string]any) (string, string) {
		return streamed(
			"content",
			"Perhaps:\n```py\nwrong\n```\nNo.\n</think>\n\n"+codeReply+"That is it.",
			"stop",
			0,
		), ""
	})
	wantCode(t, replies, err)
	const quoting = "end = \"</think>\"\n"
	if code := (Reply{Text: Fenced("py", quoting)}).Code(); code != quoting {
		t.Error(code)
	}
}

func TestACutPromptIsSeenAfterACompleteReply(t *testing.T) {
	replies, notices, err := writeTo(t, strings.Repeat("word ", 100), func(map[string]any) (string, string) {
		return streamed("content", codeReply+"And so on", "length", 0), ""
	})
	wantCode(t, replies, err)
	if !strings.Contains(notices, "cut the prompt") {
		t.Error(notices)
	}
}
