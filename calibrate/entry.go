package calibrate

import (
	"time"

	"karl/answer"
	"karl/rewards"
)

// LogEntry returns an answer that was just given, as the question log keeps it.
func LogEntry(a *answer.Answer, origin rewards.Origin) rewards.Entry {
	ms := func(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
	e := rewards.Entry{
		ID: a.ID, Asked: time.Now(), Origin: origin, Question: a.Question, Words: a.Words, Source: string(a.Source),
		Reason: string(a.Reason), Confidence: a.Confidence, Found: len(a.Values), Answers: rewards.Values(a.Values),
		ExecutedOn: a.ExecutedOn, Model: a.Model, KB: a.KB,
		LinkMS: ms(a.Timings.Link), DecodeMS: ms(a.Timings.Decode), ExecuteMS: ms(a.Timings.Execute),
		FallbackMS: ms(a.Timings.Fallback), TotalMS: ms(a.Elapsed),
	}
	if a.Query != nil {
		e.SPARQL = a.Query.String()
	}
	return e
}
