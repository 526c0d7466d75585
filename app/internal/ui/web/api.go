package web

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"sync"
)

// requestLimit leaves room for a picture of a large screen.
const requestLimit = 32 << 20

// API answers a page's calls: POST /api/NAME with JSON, and JSON back. Its JSON is private to the page
// that is built into the same program, and so has no version. It trusts its caller.
type API struct {
	mux   *http.ServeMux
	calls map[string]Call
	// running holds the cancel function of each call, under the id that the page gave it.
	running sync.Map
}

// Call has the types of a call's JSON.
type Call struct{ Request, Reply reflect.Type }

// Calls lists the calls by name. The page's TypeScript types are generated from them.
func Calls() map[string]Call { return NewAPI(nil).calls }

// NewAPI offers the methods of a workbench.
func NewAPI(bench *Workbench) *API {
	api := &API{mux: http.NewServeMux(), calls: map[string]Call{}}
	Offer(api, "watch", bench.Watch)
	Offer(api, "examples", bench.Examples)
	Offer(api, "choices", bench.Choices)
	Offer(api, "read", bench.Read)
	Offer(api, "inspect", bench.Inspect)
	Offer(api, "decide", bench.Decide)
	Offer(api, "moveDecision", bench.MoveDecision)
	Offer(api, "deleteDecision", bench.DeleteDecision)
	Offer(api, "plan", bench.Plan)
	Offer(api, "test", bench.Test)
	Offer(api, "output", bench.Output)
	Offer(api, "blame", bench.Blame)
	Offer(api, "behind", bench.Behind)
	Offer(api, "matrix", bench.Matrix)
	Offer(api, "preview", bench.Preview)
	Offer(api, "inspectPatch", bench.InspectPatch)
	Offer(api, "apply", bench.Apply)
	Offer(api, "undo", bench.Undo)
	Offer(api, "trace", bench.Trace)
	Offer(api, "timeline", bench.Timeline)
	Offer(api, "judge", bench.Judge)
	Offer(api, "study", bench.Study)
	Offer(api, "lessons", bench.Lessons)
	Offer(api, "configure", bench.Configure)
	offerAction(api, "stopTrace", bench.StopTrace)
	offerAction(api, "trust", bench.Trust)
	offerAction(api, "stopTests", bench.StopTests)
	offerAction(api, "open", bench.Open)
	offerAction(api, "try", bench.Try)
	offerAction(api, "resume", bench.Resume)
	offerAction(api, "fetch", bench.Fetch)
	offerAction(api, "edit", bench.Edit)
	offerAction(api, "cancel", func(context.Context, struct{}) error { bench.Cancel(); return nil })
	offerAction(api, "abandon", api.abandon)
	return api
}

// Offer adds a call.
func Offer[Request, Reply any](api *API, name string, answer func(context.Context, Request) (Reply, error)) {
	api.calls[name] = Call{reflect.TypeFor[Request](), reflect.TypeFor[Reply]()}
	api.mux.HandleFunc("POST /api/"+name, func(w http.ResponseWriter, r *http.Request) {
		var request Request
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, requestLimit)).Decode(&request); err != nil {
			refuse(w, http.StatusBadRequest, fmt.Sprintf("the request cannot be read: %v", err))
			return
		}
		reply, err := answer(r.Context(), request)
		if err != nil {
			refuse(w, http.StatusUnprocessableEntity, err.Error())
			return
		}
		send(w, http.StatusOK, reply)
	})
}

func offerAction[Request any](api *API, name string, act func(context.Context, Request) error) {
	Offer(api, name, func(ctx context.Context, request Request) (any, error) { return nil, act(ctx, request) })
}

func (api *API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A page of another origin cannot send this header without asking first, and is never told yes.
	id := r.Header.Get("Bugmap-Call")
	if id == "" {
		http.NotFound(w, r)
		return
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	api.running.Store(id, cancel)
	defer api.running.Delete(id)
	api.mux.ServeHTTP(w, r.WithContext(ctx))
}

// abandon ends a call. In the window, aborting its request does not.
func (api *API) abandon(_ context.Context, id string) error {
	if cancel, found := api.running.Load(id); found {
		cancel.(context.CancelFunc)()
	}
	return nil
}

func send(w http.ResponseWriter, status int, reply any) {
	body, err := json.Marshal(reply)
	if err != nil {
		refuse(w, http.StatusInternalServerError, err.Error())
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body) // the page has gone
}

func refuse(w http.ResponseWriter, status int, message string) {
	send(w, status, map[string]string{"error": message})
}
