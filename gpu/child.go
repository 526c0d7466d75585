package gpu

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"

	"bugmap/model/tensor"
)

const (
	childFlag = "--check-gpus"
	// messageMark starts each message of the child, as drivers print to its standard output too.
	messageMark = "bugmap-gpu:"
)

// canStartChild is set by HandOver.
var canStartChild atomic.Bool

// request is what the child is to try.
type request struct {
	Selector string
	Disabled []string
	IsSurvey bool
	Failures map[string]failure
}

// message is from the child. The parent answers only one of recallMessage, with the value.
type message struct {
	Kind    messageKind
	Key     string
	Value   []byte
	Failure *failure
}

type messageKind int

const (
	beginMessage messageKind = iota
	endMessage
	recallMessage
	rememberMessage
)

// HandOver comes first in a program's main, so that drivers are tried in a further copy of it, where a crash does no
// harm. In that copy it never returns. A program that does not call it tries drivers in its own process.
func HandOver(oracle func() tensor.Device) {
	if len(os.Args) != 2 || os.Args[1] != childFlag {
		canStartChild.Store(true)
		return
	}
	signal.Ignore(os.Interrupt) // Ctrl-C reaches the whole process group, and is the parent's to act on
	p := &parent{answers: json.NewDecoder(os.Stdin)}
	var asked request
	p.read(&asked)
	g := &guard{memory: p, failures: asked.Failures, tell: p.tell}
	options := Options{Selector: asked.Selector, Disabled: asked.Disabled, Oracle: oracle()}
	if asked.IsSurvey {
		survey(context.Background(), options, g)
	} else if device, err := openBest(context.Background(), options, g); err == nil {
		_ = device.Close() // only a crash matters here
	}
	os.Exit(0)
}

// parent is the child's view of the process that started it, whose Memory it shares.
type parent struct {
	mutex   sync.Mutex // a search that was left behind may still be running
	answers *json.Decoder
}

// read ends the child if the parent has gone.
func (p *parent) read(value any) {
	if err := p.answers.Decode(value); err != nil {
		os.Exit(1)
	}
}

func (p *parent) tell(m message) {
	text, _ := json.Marshal(m) // it is plain data
	fmt.Printf("\n%s%s\n", messageMark, text)
}

func (p *parent) Recall(key string) (value []byte) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.tell(message{Kind: recallMessage, Key: key})
	p.read(&value)
	return value
}

func (p *parent) Remember(key string, value []byte) {
	p.tell(message{Kind: rememberMessage, Key: key, Value: value})
}
