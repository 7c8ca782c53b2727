//! Answers requests on another thread, where the newest request wins.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::Duration;

use gasworks_project::crash::{self, Crash};

pub struct Worker<Request, Answer> {
    requests: Sender<(u64, Request)>,
    answers: Receiver<(u64, Result<Answer, Crash>)>,
    asked: Option<Request>,
    /// The numbers of the latest request and the latest answer.
    sent: u64,
    received: u64,
    answer: Option<Result<Answer, Crash>>,
}

impl<Request: Clone + Send + 'static, Answer: Send + 'static> Worker<Request, Answer> {
    /// `notify` is called from the other thread whenever an answer is ready.
    pub fn new(work: fn(&Request) -> Answer, notify: impl Fn() + Send + 'static) -> Self {
        Self::with_cache(work, |work, request| work(request), notify)
    }

    /// For work that keeps something from one request to the next. The cache is used again after a panic.
    pub fn with_cache<Cache: Send + 'static>(
        mut cache: Cache,
        work: fn(&mut Cache, &Request) -> Answer,
        notify: impl Fn() + Send + 'static,
    ) -> Self {
        let (requests, inbox) = channel::<(u64, Request)>();
        let (outbox, answers) = channel();
        thread::spawn(move || {
            while let Ok(oldest) = inbox.recv() {
                let (number, request) = inbox.try_iter().last().unwrap_or(oldest);
                if outbox.send((number, crash::catch(|| work(&mut cache, &request)))).is_ok() {
                    notify();
                }
            }
        });
        Self { requests, answers, asked: None, sent: 0, received: 0, answer: None }
    }

    /// Does nothing if `is_same` says that this is what it was last asked.
    pub fn ask(&mut self, request: Request, is_same: impl Fn(&Request, &Request) -> bool) {
        if !self.asked.as_ref().is_some_and(|asked| is_same(asked, &request)) {
            self.sent += 1;
            _ = self.requests.send((self.sent, request.clone()));
            self.asked = Some(request);
        }
    }

    /// Takes in what is ready, waiting up to `patience` for the answer to the latest request.
    pub fn collect(&mut self, patience: Duration) {
        while let Ok((number, answer)) =
            self.answers.recv_timeout(if self.received < self.sent { patience } else { Duration::ZERO })
        {
            if number > self.received {
                (self.received, self.answer) = (number, Some(answer));
            }
        }
    }

    /// Drops the request and its answer, even one that is still to come.
    pub fn forget(&mut self) {
        (self.asked, self.answer, self.received) = (None, None, self.sent);
    }

    pub fn take(&mut self) -> Option<Answer> {
        self.answer.take_if(|answer| answer.is_ok())?.ok()
    }

    /// It may be to an earlier request than the latest.
    pub fn answer(&self) -> Option<&Answer> {
        self.answer.as_ref()?.as_ref().ok()
    }

    /// The panic that stands in place of an answer, until there is another.
    pub fn crash(&self) -> Option<&Crash> {
        self.answer.as_ref()?.as_ref().err()
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;

    const PATIENCE: Duration = Duration::from_secs(60);

    #[test]
    fn a_panic_ends_only_its_own_request() {
        let mut worker = Worker::new(|count: &usize| (0..*count).into_par_iter().map(|at| [1, 2][at]).sum(), || {});
        for (count, sum) in [(2, Some(3)), (3, None), (1, Some(1))] {
            worker.ask(count, usize::eq);
            worker.collect(PATIENCE);
            assert_eq!(worker.answer().copied(), sum);
            assert_eq!(worker.crash().is_some_and(|crash| crash.0.contains("out of bounds")), sum.is_none());
        }
    }

    #[test]
    fn an_answer_to_a_forgotten_request_is_dropped() {
        let (done, is_done) = channel();
        let mut worker = Worker::new(|number: &u8| *number, move || done.send(()).unwrap());
        worker.ask(1, u8::eq);
        worker.forget();
        is_done.recv().unwrap();
        worker.collect(PATIENCE);
        assert_eq!(worker.answer(), None);
    }
}
