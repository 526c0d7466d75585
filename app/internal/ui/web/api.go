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

// NewAPI serves the methods of an app.
func NewAPI(app *App) *API {
	api := &API{mux: http.NewServeMux(), calls: map[string]Call{}}
	Handle(api, "watch", app.Watch)
	Handle(api, "examples", app.Examples)
	Handle(api, "choices", app.Choices)
	Handle(api, "read", app.Read)
	Handle(api, "inspect", app.Inspect)
	Handle(api, "decide", app.Decide)
	Handle(api, "moveDecision", app.MoveDecision)
	Handle(api, "deleteDecision", app.DeleteDecision)
	Handle(api, "plan", app.Plan)
	Handle(api, "test", app.Test)
	Handle(api, "output", app.Output)
	Handle(api, "suspects", app.Suspects)
	Handle(api, "coveringTests", app.CoveringTests)
	Handle(api, "matrix", app.Matrix)
	Handle(api, "changes", app.Changes)
	Handle(api, "families", app.Families)
	Handle(api, "drafts", app.Drafts)
	Handle(api, "brief", app.Brief)
	Handle(api, "preview", app.Preview)
	Handle(api, "inspectPatch", app.InspectPatch)
	Handle(api, "apply", app.Apply)
	Handle(api, "undo", app.Undo)
	Handle(api, "trace", app.Trace)
	Handle(api, "timeline", app.Timeline)
	Handle(api, "judge", app.Judge)
	Handle(api, "study", app.Study)
	Handle(api, "lessons", app.Lessons)
	Handle(api, "configure", app.Configure)
	handleAction(api, "stopTrace", app.StopTrace)
	handleAction(api, "keepDraft", app.KeepDraft)
	handleAction(api, "keepChanges", app.KeepChanges)
	handleAction(api, "trust", app.Trust)
	handleAction(api, "stopTests", app.StopTests)
	handleAction(api, "open", app.Open)
	handleAction(api, "try", app.Try)
	handleAction(api, "resume", app.Resume)
	handleAction(api, "fetch", app.Fetch)
	handleAction(api, "edit", app.Edit)
	handleAction(api, "cancel", func(context.Context, struct{}) error { app.Cancel(); return nil })
	handleAction(api, "abandon", api.abandon)
	return api
}

// Handle adds a call.
func Handle[Request, Reply any](api *API, name string, answer func(context.Context, Request) (Reply, error)) {
	api.calls[name] = Call{reflect.TypeFor[Request](), reflect.TypeFor[Reply]()}
	api.mux.HandleFunc("POST /api/"+name, func(w http.ResponseWriter, r *http.Request) {
		var request Request
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, requestLimit)).Decode(&request); err != nil {
			sendError(w, http.StatusBadRequest, fmt.Sprintf("the request cannot be read: %v", err))
			return
		}
		reply, err := answer(r.Context(), request)
		if err != nil {
			sendError(w, http.StatusUnprocessableEntity, err.Error())
			return
		}
		send(w, http.StatusOK, reply)
	})
}

func handleAction[Request any](api *API, name string, act func(context.Context, Request) error) {
	Handle(api, name, func(ctx context.Context, request Request) (any, error) { return nil, act(ctx, request) })
}

func (api *API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A page of another origin cannot send this header without a CORS preflight, which is never granted.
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

// abandon cancels a call. The window needs it, as aborting a request there cancels nothing.
func (api *API) abandon(_ context.Context, id string) error {
	if cancel, found := api.running.Load(id); found {
		cancel.(context.CancelFunc)()
	}
	return nil
}

func send(w http.ResponseWriter, status int, reply any) {
	body, err := json.Marshal(reply)
	if err != nil {
		sendError(w, http.StatusInternalServerError, err.Error())
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body) // the page has gone
}

func sendError(w http.ResponseWriter, status int, message string) {
	send(w, status, map[string]string{"error": message})
}
