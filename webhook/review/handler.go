package review

import (
	"context"
	"fmt"
	"net/http"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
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
	Busy      Failure = "busy"
)

// Failures lists them all.
func Failures() []Failure { return []Failure{Malformed, TooLarge, NotReady, Panic, Reply, Busy} }

func (f Failure) Error() string { return string(f) }

// Because returns an error that has both.
func (f Failure) Because(cause error) error { return fmt.Errorf("%w: %w", f, cause) }

func (f Failure) httpStatus() int {
	switch f {
	case Malformed:
		return http.StatusBadRequest
	case TooLarge:
		return http.StatusRequestEntityTooLarge
	case NotReady, Busy:
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}

// Handler answers a decoded request. A denial is a response, and an error means that it could not evaluate.
type Handler func(Request) (admission.Response, error)

// serve runs it as a handler of controller-runtime. The error passes beside that, since
// admission.Errored and a recovered panic are denials, which even failurePolicy Ignore would not cover.
func (h Handler) serve(ctx context.Context, call admission.Request) (admission.Response, error) {
	request, err := Translate(call)
	if err != nil {
		return admission.Response{}, Malformed.Because(err)
	}
	hook := webhook.Admission{
		Handler: admission.HandlerFunc(func(context.Context, admission.Request) (response admission.Response) {
			response, err = h(request)
			return response
		}),
		RecoverPanic: new(false),
		// The decision log has each call.
		LogConstructor: func(logr.Logger, *admission.Request) logr.Logger { return logr.Discard() },
	}
	response := hook.Handle(ctx, call)
	return response, err
}
