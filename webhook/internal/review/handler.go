package review

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/statute-dev/statute/policies"
)

// Failure is why a call got no decision.
type Failure string

// The failures.
const (
	Malformed Failure = "malformed"
	TooLarge  Failure = "too_large"
	NotReady  Failure = "not_ready"
	Panic     Failure = "panic"
	Reply     Failure = "reply"
)

// Failures lists them all.
func Failures() []Failure { return []Failure{Malformed, TooLarge, NotReady, Panic, Reply} }

// Handler serves one phase.
//
// A call that cannot be judged gets an HTTP error and never a denial, so the
// entry's failurePolicy decides. controller-runtime's admission handler would
// deny it, which even Ignore does not cover.
type Handler struct {
	// Judge decides and records. It returns an error while it cannot judge yet.
	Judge func(r Request, body []byte, received time.Time) (policies.Decision, error)
	// Failed is told of each call without a decision.
	Failed func(Failure, error)
}

func (h Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	received := time.Now()
	fail := func(failure Failure, status int, err error) {
		h.Failed(failure, err)
		http.Error(w, string(failure), status)
	}
	defer func() {
		if cause := recover(); cause != nil {
			fail(Panic, http.StatusInternalServerError, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		}
	}()

	// The claimed length is trusted only so far, since no body need follow.
	body := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), 1<<20)+bytes.MinRead))
	if _, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, MaxBytes)); err != nil {
		if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
			fail(TooLarge, http.StatusRequestEntityTooLarge, fmt.Errorf("the review is above %d MiB", MaxBytes>>20))
		} else {
			fail(Malformed, http.StatusBadRequest, err)
		}
		return
	}
	request, err := Decode(body.Bytes())
	if err != nil {
		fail(Malformed, http.StatusBadRequest, err)
		return
	}
	decision, err := h.Judge(request, body.Bytes(), received)
	if err != nil {
		fail(NotReady, http.StatusServiceUnavailable, err)
		return
	}
	response, err := Respond(request.UID, decision)
	if err != nil {
		fail(Reply, http.StatusInternalServerError, err)
	} else if err := Write(w, response); err != nil {
		h.Failed(Reply, err)
	}
}
