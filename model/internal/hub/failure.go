package hub

import (
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// unreachable explains a request that got no answer. A machine with no network is told so at once, but a network that
// goes away during a download may come back.
func unreachable(err error, hasBegun bool) error {
	if urlError, ok := errors.AsType[*url.Error](err); ok {
		err = urlError.Err // the address of a redirect may hold a signature
	}
	failure := temporaryError{
		cause:  fmt.Errorf("cannot reach the model hub (%w)", err),
		advice: "check the network, or name a model folder",
	}
	operation, isOfNetwork := errors.AsType[*net.OpError](err)
	cannotConnect := isOfNetwork && (operation.Op == "dial" || operation.Op == "proxyconnect")
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	if !hasBegun && (cannotConnect || isUntrusted) {
		return fmt.Errorf("%w: %s", failure.cause, failure.advice)
	}
	return failure
}

func isDenied(response *http.Response) bool {
	return response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden
}

// statusError gives the error that a response stands for, if any.
func (c *Client) statusError(response *http.Response) error {
	code := response.StatusCode
	if code < http.StatusBadRequest {
		return nil
	}
	status := statusOf(response)
	switch {
	case code == http.StatusNotFound:
		return fmt.Errorf("%w (%s)", ErrNotFound, status)
	case isDenied(response):
		return fmt.Errorf("the hub refused (%s): %s", status, c.adviceOnAccess(response))
	case code == http.StatusRequestTimeout || code == http.StatusTooManyRequests || code >= http.StatusInternalServerError:
		return temporaryError{
			cause:  fmt.Errorf("the hub failed (%s)", status),
			advice: "try again later",
			wait:   askedWait(response),
		}
	}
	return fmt.Errorf("the hub refused (%s): check the model's name, and HF_ENDPOINT if it is set", status)
}

func (c *Client) adviceOnAccess(response *http.Response) string {
	switch {
	case c.withholdsToken:
		return "check the name, or unset HF_HUB_DISABLE_IMPLICIT_TOKEN and set " +
			"HF_TOKEN if the model is private or gated"
	case response.Header.Get("X-Error-Code") == "GatedRepo":
		return "ask for access on the model's page, and set HF_TOKEN to a token of that account"
	case c.Token != "":
		return fmt.Sprintf("check the name, and that the token in %s is valid and may read this model", c.TokenSource)
	}
	return "check the name, or set HF_TOKEN if the model is private or gated"
}

// statusOf gives a response's status with the hub's own reasons, as one line of printable text.
func statusOf(response *http.Response) string {
	const longestReason = 400 // characters
	status := fmt.Sprint("status ", response.StatusCode)
	given := []string{response.Header.Get("X-Error-Code"), response.Header.Get("X-Error-Message")}
	var reasons []string
	for _, reason := range append(given, reasonsInBody(response)...) {
		words := strings.FieldsFunc(
			strings.ToValidUTF8(reason, " "),
			func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) },
		)
		reason = strings.Join(words, " ")
		if reason != "" && !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	if len(reasons) == 0 {
		return status
	}
	all := []rune(strings.Join(reasons, "; "))
	if len(all) > longestReason {
		all = append(all[:longestReason], '…')
	}
	return status + ": " + string(all)
}

// reasonsInBody reads the hub's forms of JSON, and plain text. A page of HTML says nothing that fits a line.
func reasonsInBody(response *http.Response) (reasons []string) {
	const longestBody = 64 << 10
	// The status is the error, however much arrives.
	content, _ := io.ReadAll(io.LimitReader(response.Body, longestBody))
	var body struct {
		Error       any
		Description string `json:"error_description"`
		Errors      []struct{ Message string }
	}
	if json.Unmarshal(content, &body) != nil {
		if strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain") {
			return []string{string(content)}
		}
		return nil
	}
	items, isList := body.Error.([]any)
	if !isList {
		items = []any{body.Error}
	}
	for _, item := range items {
		if text, isText := item.(string); isText {
			reasons = append(reasons, text)
		}
	}
	for _, item := range body.Errors {
		reasons = append(reasons, item.Message)
	}
	return append(reasons, body.Description)
}
