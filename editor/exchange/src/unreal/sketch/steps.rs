//! A sketch before it has names and places, and the tidying that makes it fit to read and to run.

use std::collections::HashSet;

use gasworks_analysis::report::listed;
use gasworks_core::authoring::*;
use indexmap::IndexSet;

/// Of Unreal's nodes, counting those of a function once for each call.
pub const MOST_STEPS: usize = 1500;

#[derive(Clone, PartialEq)]
enum Kind {
    Unvisited,
    /// Only leads on.
    Pass,
    /// Leads into the ability's own function of this name.
    Call(String),
    /// The names of Unreal's nodes that do not map.
    Gap(Vec<String>),
    /// A branch on something that is only known when the game runs.
    Doubt(String),
    Node(Box<Node>),
}

#[derive(Clone)]
pub struct Step {
    kind: Kind,
    pub name: String,
    /// For a comment box round it.
    pub remark: Option<String>,
    /// The steps after each of a node's two outcomes.
    pub outcomes: [Vec<usize>; 2],
}

impl Step {
    fn of(kind: Kind, name: &str) -> Self {
        Self { kind, name: name.to_owned(), remark: None, outcomes: Default::default() }
    }

    pub fn unvisited() -> Self {
        Self::of(Kind::Unvisited, "")
    }

    pub fn pass(next: Vec<usize>) -> Self {
        Self::of(Kind::Pass, "").then(next)
    }

    pub fn call(function: &str, body: usize) -> Self {
        Self::of(Kind::Call(function.to_owned()), "").then(vec![body])
    }

    pub fn gap(what: &str) -> Self {
        Self::of(Kind::Gap(vec![what.to_owned()]), "")
    }

    pub fn doubt(what: &str) -> Self {
        Self::of(Kind::Doubt(what.to_owned()), "branch")
    }

    pub fn node(name: &str, node: Node) -> Self {
        Self::of(Kind::Node(node.into()), name)
    }

    pub fn doing(actions: Vec<Action>) -> Self {
        let name = match actions.first() {
            Some(Action::ApplyEffect { .. }) => "apply",
            Some(Action::RemoveEffects { .. }) => "remove",
            Some(Action::Set { .. }) => "set",
            Some(Action::PlayCue { .. }) => "cue",
            Some(Action::SendEvent { .. }) => "send",
            _ => "do",
        };
        Self::node(name, Node::Do { actions, then: Pin::new() })
    }

    pub fn then(mut self, next: Vec<usize>) -> Self {
        self.outcomes[0] = next;
        self
    }

    pub fn otherwise(mut self, next: Vec<usize>) -> Self {
        self.outcomes[1] = next;
        self
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    pub fn remark(self, text: String) -> Self {
        Self { remark: Some(self.remark.map_or(text.clone(), |first| format!("{text}. {first}"))), ..self }
    }

    pub fn tags_sent(&self) -> Vec<Tag> {
        let Some(Node::Montage { notifies, .. }) = self.as_node() else { return Vec::new() };
        let mut tags: Vec<Tag> = notifies.iter().filter_map(|notify| notify.tag.clone()).collect();
        tags.sort_by(|one, other| one.key().cmp(other.key()));
        tags.dedup();
        tags
    }

    fn gaps(&self) -> &[String] {
        if let Kind::Gap(names) = &self.kind { names } else { &[] }
    }

    pub fn as_node(&self) -> Option<&Node> {
        if let Kind::Node(node) = &self.kind { Some(node) } else { None }
    }

    /// Whether time has to pass before its first outcome.
    fn waits(&self) -> bool {
        match self.as_node() {
            Some(Node::Delay { seconds, .. } | Node::Montage { seconds, .. } | Node::Dash { seconds, .. }) => {
                seconds.constant().is_none_or(|seconds| seconds > 0.0)
            }
            Some(Node::WaitUntil { condition, .. }) => condition.constant() == Some(0.0),
            Some(Node::WaitEvent { .. } | Node::WaitAttribute { .. } | Node::WaitInput { edge: Edge::Press, .. }) => {
                true
            }
            _ => false,
        }
    }

    /// Whether it does something in a fight, besides ending and keeping count.
    fn is_work(&self) -> bool {
        match self.as_node() {
            None | Some(Node::End | Node::Branch { .. }) => false,
            Some(Node::Do { actions, .. }) => actions.iter().any(|action| !matches!(action, Action::Set { .. })),
            Some(_) => true,
        }
    }
}

#[derive(Default)]
pub struct Steps(pub Vec<Step>);

impl Steps {
    pub fn add(&mut self, step: Step) -> usize {
        self.0.push(step);
        self.0.len() - 1
    }

    pub fn is_unvisited(&self, index: usize) -> bool {
        self.0[index].kind == Kind::Unvisited
    }

    pub fn fill(&mut self, index: usize, mut step: Step) {
        step.outcomes[1].append(&mut self.0[index].outcomes[1]);
        self.0[index] = step;
    }

    pub fn add_second_outcome(&mut self, index: usize, next: Vec<usize>) {
        self.0[index].outcomes[1].extend(next);
    }

    /// In the order of a run: the steps that these lead to, going on through those that `passes` picks.
    fn reach(&self, first: &[usize], passes: impl Fn(usize, &Step) -> bool) -> IndexSet<usize> {
        let (mut seen, mut pending) = (IndexSet::new(), Vec::from_iter(first.iter().rev().copied()));
        while let Some(index) = pending.pop() {
            if seen.insert(index) && passes(index, &self.0[index]) {
                pending.extend(self.0[index].outcomes.iter().flatten().rev());
            }
        }
        seen
    }

    pub fn reachable(&self, first: &[usize]) -> IndexSet<usize> {
        self.reach(first, |_, _| true)
    }

    fn first_beyond(&self, first: &[usize], passes: impl Fn(&Step) -> bool) -> Vec<usize> {
        self.reach(first, |_, step| passes(step)).into_iter().filter(|index| !passes(&self.0[*index])).collect()
    }

    pub fn lead_nowhere(&self, first: &[usize]) -> bool {
        self.first_beyond(first, |step| matches!(step.kind, Kind::Pass | Kind::Call(_))).is_empty()
    }

    pub fn work_after(&self, first: &[usize], barrier: Option<usize>) -> usize {
        self.reach(first, |index, _| Some(index) != barrier).iter().filter(|index| self.0[**index].is_work()).count()
    }

    /// A call of a function in which nothing maps is one gap, by the function's name.
    fn fold_calls(&mut self) {
        for index in 0..self.0.len() {
            let Kind::Call(name) = self.0[index].kind.clone() else { continue };
            let body = self.reachable(&self.0[index].outcomes[0]);
            let steps = || body.iter().map(|index| &self.0[*index]);
            let maps = steps().any(|step| step.as_node().is_some_and(|node| !matches!(node, Node::Branch { .. })));
            if !maps && steps().any(|step| matches!(step.kind, Kind::Gap(_))) {
                self.0[index] = Step::gap(&name);
            } else {
                self.0[index].kind = Kind::Pass;
            }
        }
    }

    /// A branch goes if its sides come to the same nodes. A doubtful one that stays takes the side that does more.
    fn settle_branches(&mut self) {
        self.fold_calls();
        let is_idle = |step: &Step| matches!(step.kind, Kind::Pass | Kind::Gap(_));
        for index in (0..self.0.len()).rev() {
            let step = self.0[index].clone();
            let [then, otherwise] = &step.outcomes;
            if !matches!(step.kind, Kind::Doubt(_)) && !matches!(step.as_node(), Some(Node::Branch { .. })) {
                continue;
            }
            let nodes = self.first_beyond(then, is_idle);
            if nodes == self.first_beyond(otherwise, is_idle) {
                let passed = self.reach(&step.outcomes.concat(), |_, step| is_idle(step));
                let gaps = passed.iter().flat_map(|index| self.0[*index].gaps()).cloned().collect::<IndexSet<_>>();
                let kind = if gaps.is_empty() { Kind::Pass } else { Kind::Gap(gaps.into_iter().collect()) };
                self.0[index] = Step::of(kind, "").then(nodes);
            } else if let Kind::Doubt(what) = &step.kind {
                let holds = self.work_after(then, Some(index)) >= self.work_after(otherwise, Some(index));
                let branch =
                    Node::Branch { condition: f64::from(holds).into(), then: Pin::new(), otherwise: Pin::new() };
                let settled = Step { kind: Kind::Node(branch.into()), ..step.clone() };
                self.0[index] = settled.remark(format!("Taken as {holds}: it depends on {what}"));
            }
        }
    }

    /// For the ending, which is a list of actions. Also returns the names of what does not map.
    pub fn as_actions(&mut self, first: &[usize]) -> (Vec<Action>, IndexSet<String>) {
        self.settle_branches();
        let (mut actions, mut unmapped, order) = (Vec::new(), IndexSet::new(), self.reachable(first));
        // Each branch with the steps that only its true side leads to, and those that only its false side does.
        let mut branches = Vec::new();
        for &index in &order {
            let Some(Node::Branch { condition, .. }) = self.0[index].as_node() else { continue };
            let before = self.reach(first, |passed, _| passed != index);
            let [then, otherwise] = self.0[index].outcomes.each_ref().map(|side| &self.reachable(side) - &before);
            branches.push((condition, &then - &otherwise, &otherwise - &then));
        }
        for (index, step) in order.iter().map(|index| (index, &self.0[*index])) {
            let mut tests = Vec::new();
            for (condition, then, otherwise) in &branches {
                tests.extend(then.contains(index).then(|| format!("({condition})")));
                tests.extend(otherwise.contains(index).then(|| format!("!({condition})")));
            }
            tests.retain(|test| test != "(1)" && test != "!(0)");
            match (&step.kind, step.as_node()) {
                // Here, all that an ability waits for ends with it.
                (Kind::Gap(names), _) => unmapped.extend(names.iter().filter(|name| *name != "EndTask").cloned()),
                (_, Some(Node::Do { actions: own, .. })) => {
                    for mut action in own.iter().cloned() {
                        *action.to_and_when_mut().1 = (!tests.is_empty()).then(|| tests.join(" && ").as_str().into());
                        actions.push(action);
                    }
                }
                (_, Some(Node::End | Node::Branch { .. }) | None) => {}
                (_, Some(_)) => _ = unmapped.insert(format!("a {}", step.name)),
            }
            unmapped.extend(step.remark.as_ref().map(|remark| format!("({remark})")));
        }
        (actions, unmapped)
    }

    /// Leaves only nodes after `roots`, which it returns.
    pub fn tidy(&mut self, roots: [Vec<usize>; 2]) -> [Vec<usize>; 2] {
        self.settle_branches();
        let past_passes = |steps: &Self, first: &[usize]| steps.first_beyond(first, |step| step.kind == Kind::Pass);
        let mut roots = roots.map(|first| past_passes(self, &first));
        for index in 0..self.0.len() {
            if self.0[index].kind != Kind::Pass {
                self.0[index].outcomes = self.0[index].outcomes.each_ref().map(|next| past_passes(self, next));
            }
        }
        self.join_neighbours(&roots.concat());
        roots[0] = self.chain_siblings(&roots);
        self.join_neighbours(&roots.concat());
        self.cut_instant_loops(&roots.concat());
        for step in &mut self.0 {
            if let Kind::Gap(names) = &step.kind {
                let remark = format!("Not mapped: {}", listed(names.iter().collect::<IndexSet<_>>(), "and"));
                *step = Step {
                    outcomes: step.outcomes.clone(),
                    remark: step.remark.clone(),
                    ..Step::doing(Vec::new()).named("to_do")
                }
                .remark(remark);
            }
        }
        roots
    }

    /// The steps after `roots`, and how many wires lead to each step.
    fn wires_in(&self, roots: &[usize]) -> (IndexSet<usize>, Vec<usize>) {
        let (reachable, mut wires_in) = (self.reachable(roots), vec![0; self.0.len()]);
        for next in reachable.iter().flat_map(|index| self.0[*index].outcomes.iter().flatten()).chain(roots) {
            wires_in[*next] += 1;
        }
        (reachable, wires_in)
    }

    /// Where a pin has several wires, a step that takes no time and leads nowhere takes over those after its own.
    /// That runs the same, and reads as one line. Returns the first of `roots`, chained likewise.
    fn chain_siblings(&mut self, roots: &[Vec<usize>; 2]) -> Vec<usize> {
        let (reachable, wires_in) = self.wires_in(&roots.concat());
        let chained = |steps: &mut Self, mut siblings: Vec<usize>| {
            for place in (0..siblings.len().saturating_sub(1)).rev() {
                let step = &mut steps.0[siblings[place]];
                let is_plain = matches!(step.kind, Kind::Gap(_)) || matches!(step.as_node(), Some(Node::Do { .. }));
                if is_plain && step.outcomes[0].is_empty() && wires_in[siblings[place]] == 1 {
                    step.outcomes[0] = siblings.split_off(place + 1);
                }
            }
            siblings
        };
        for index in reachable {
            for outcome in 0..2 {
                self.0[index].outcomes[outcome] = chained(self, self.0[index].outcomes[outcome].clone());
            }
        }
        chained(self, roots[0].clone())
    }

    /// Gaps in a row become one, and so do plain lists of actions.
    fn join_neighbours(&mut self, roots: &[usize]) {
        let (reachable, wires_in) = self.wires_in(roots);
        for index in reachable {
            while let [next] = self.0[index].outcomes[0][..]
                && wires_in[next] == 1
                && next != index
                && self.0[index].remark.is_none()
                && let Step { kind, remark: None, outcomes, .. } = self.0[next].clone()
            {
                match (&mut self.0[index].kind, kind) {
                    (Kind::Gap(names), Kind::Gap(more)) => names.extend(more),
                    (Kind::Node(node), Kind::Node(more)) => match (&mut **node, *more) {
                        (Node::Do { actions, .. }, Node::Do { actions: more, .. }) => actions.extend(more),
                        _ => break,
                    },
                    _ => break,
                }
                self.0[index].outcomes = outcomes;
                self.0[next] = Step::pass(Vec::new());
            }
        }
    }

    /// A loop that Unreal leaves by something that is not known here would never end.
    fn cut_instant_loops(&mut self, roots: &[usize]) {
        let is_instant = |step: &Step, outcome: usize| outcome == 1 || !step.waits();
        let (mut done, mut path) = (HashSet::new(), IndexSet::new());
        let mut pending: Vec<(usize, bool)> =
            self.reachable(roots).into_iter().rev().map(|index| (index, false)).collect();
        while let Some((index, is_leaving)) = pending.pop() {
            if is_leaving {
                path.pop();
            } else if done.insert(index) {
                path.insert(index);
                pending.push((index, true));
                let mut step = self.0[index].clone();
                for outcome in (0..2).filter(|outcome| is_instant(&self.0[index], *outcome)) {
                    step.outcomes[outcome].retain(|next| !path.contains(next));
                    pending.extend(step.outcomes[outcome].iter().rev().map(|next| (*next, false)));
                }
                let is_cut = step.outcomes != self.0[index].outcomes;
                self.0[index] = if is_cut { step.remark("In Unreal it loops back from here".into()) } else { step };
            }
        }
    }
}
