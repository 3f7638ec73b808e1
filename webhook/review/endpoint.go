package review

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// Endpoint takes the place of webhook.Admission's own ServeHTTP, which has no bound on the
// reviews in progress, refuses valid ones above 7 MiB, and answers a failure with a denial.
// Here a failure is an HTTP error, so the webhook's failurePolicy decides.
type Endpoint struct {
	Handler Handler
	Budget  *Budget
	// Answered is told how long each decision took, and Failed of each call without one.
	Answered func(time.Duration)
	Failed   func(Failure, string)
}

func (e Endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	received := time.Now()
	body, release, err := e.Budget.Read(w, r)
	defer release()
	if err != nil {
		e.fail(w, err)
		return
	}
	response, err := e.answer(r.Context(), body)
	if err != nil {
		e.fail(w, err)
		return
	}
	e.Answered(time.Since(received))
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(admissionv1.AdmissionReview{TypeMeta: envelope(), Response: &response.AdmissionResponse}); err != nil {
		e.Failed(Reply, err.Error())
	}
}

func (e Endpoint) fail(w http.ResponseWriter, err error) {
	failure := Malformed
	errors.As(err, &failure)
	e.Failed(failure, err.Error())
	http.Error(w, string(failure), failure.httpStatus())
}

func (e Endpoint) answer(ctx context.Context, body []byte) (response admission.Response, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = Panic.Because(fmt.Errorf("%v\n%s", cause, debug.Stack()))
		}
	}()
	call, err := open(body)
	if err != nil {
		return admission.Response{}, Malformed.Because(err)
	}
	return e.Handler.serve(ctx, call)
}
