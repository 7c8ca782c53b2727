//! Runs a pure function on another thread, where the newest request wins.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::Duration;

pub struct Worker<Request, Answer> {
    requests: Sender<(u64, Request)>,
    answers: Receiver<(u64, Answer)>,
    asked: Option<Request>,
    /// The numbers of the latest request and the latest answer.
    sent: u64,
    received: u64,
    answer: Option<Answer>,
}

impl<Request: Clone + Send + 'static, Answer: Send + 'static> Worker<Request, Answer> {
    /// `notify` is called from the other thread whenever an answer is ready.
    pub fn new(work: fn(&Request) -> Answer, notify: impl Fn() + Send + 'static) -> Self {
        let (requests, inbox) = channel::<(u64, Request)>();
        let (outbox, answers) = channel();
        thread::spawn(move || {
            while let Ok(oldest) = inbox.recv() {
                let (number, request) = inbox.try_iter().last().unwrap_or(oldest);
                if outbox.send((number, work(&request))).is_ok() {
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
        while self.received < self.sent
            && let Ok((number, answer)) = self.answers.recv_timeout(patience)
        {
            (self.received, self.answer) = (number, Some(answer));
        }
    }

    pub fn take(&mut self) -> Option<Answer> {
        self.answer.take()
    }

    /// It may be to an earlier request than the latest.
    pub fn answer(&self) -> Option<&Answer> {
        self.answer.as_ref()
    }
}
