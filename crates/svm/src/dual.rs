//! The state of one machine's dual problem.
//!
//! With β = yα the problem is to maximise y·β − ½ βᵀKβ, where Σβ = 0 and each β lies between bounds
//! of its own. Its gradient is y − Kβ. The solution is optimal when no β that can rise has a larger
//! gradient than one that can fall.

use std::ops::Range;

use crate::points::PANEL;

/// One sample's coefficient and its bounds. A sample that takes no part has them all 0.
#[derive(Debug, Clone, Copy, Default)]
pub struct Variable {
    pub value: f64,
    pub lower: f64,
    pub upper: f64,
}

impl Variable {
    pub fn can_rise(&self) -> bool {
        self.value < self.upper
    }

    pub fn can_fall(&self) -> bool {
        self.value > self.lower
    }

    pub fn is_free(&self) -> bool {
        self.can_rise() && self.can_fall()
    }

    pub fn takes_part(&self) -> bool {
        self.lower < self.upper
    }
}

/// A feasible point and its gradient.
#[derive(Debug, Clone)]
pub struct Dual {
    pub variables: Vec<Variable>,
    pub gradient: Vec<f64>,
}

/// The highest gradient of the variables that can rise, and the lowest of those that can fall.
#[derive(Debug, Clone, Copy)]
pub struct Extremes {
    pub highest: f64,
    pub lowest: f64,
}

impl Extremes {
    /// The largest violation of the optimality conditions.
    pub fn gap(self) -> f64 {
        self.highest - self.lowest
    }

    /// The middle, or the one end that exists.
    pub fn middle(self) -> f64 {
        let choices = [self.highest.midpoint(self.lowest), self.highest, self.lowest];
        choices.into_iter().find(|choice| choice.is_finite()).unwrap_or(0.0)
    }
}

impl Dual {
    pub fn entries(&self) -> impl Iterator<Item = (&Variable, f64)> {
        self.variables.iter().zip(self.gradient.iter().copied())
    }

    pub fn extremes(&self) -> Extremes {
        let (mut highest, mut lowest) = (f64::NEG_INFINITY, f64::INFINITY);
        for (variable, gradient) in self.entries() {
            highest = highest.max(if variable.can_rise() { gradient } else { f64::NEG_INFINITY });
            lowest = lowest.min(if variable.can_fall() { gradient } else { f64::INFINITY });
        }
        Extremes { highest, lowest }
    }

    /// The constant of the decision function, which puts free support vectors on their margins.
    pub fn bias(&self) -> f64 {
        let free = self.entries().filter(|(variable, _)| variable.is_free());
        let (count, sum) = free.fold((0.0, 0.0), |(count, sum), (_, g)| (count + 1.0, sum + g));
        if count > 0.0 { sum / count } else { self.extremes().middle() }
    }

    /// The objective, which is ½ β·(y + gradient).
    pub fn objective(&self) -> f64 {
        self.entries().map(|(v, gradient)| v.value.abs() + v.value * gradient).sum::<f64>() / 2.0
    }

    /// The stretches of whole panels that hold every variable that takes part.
    pub fn spans(&self) -> Vec<Range<usize>> {
        let mut spans: Vec<Range<usize>> = Vec::new();
        for (start, panel) in (0..).step_by(PANEL).zip(self.variables.chunks(PANEL)) {
            match spans.last_mut() {
                _ if !panel.iter().any(Variable::takes_part) => {}
                Some(last) if last.end == start => last.end += PANEL,
                _ => spans.push(start..start + PANEL),
            }
        }
        spans
    }

    /// The problem in which only `members` may move.
    pub fn select(&self, members: &[usize]) -> Self {
        Self {
            variables: members.iter().map(|&member| self.variables[member]).collect(),
            gradient: members.iter().map(|&member| self.gradient[member]).collect(),
        }
    }

    /// Takes over the state of `members`. Returns their changes, which the gradient of the other
    /// variables still lacks.
    pub fn adopt(&mut self, members: &[usize], part: &Self) -> Vec<(usize, f64)> {
        let changes = members.iter().zip(part.entries()).map(|(&member, (new, gradient))| {
            self.gradient[member] = gradient;
            (member, new.value - std::mem::replace(&mut self.variables[member], *new).value)
        });
        changes.filter(|(_, change)| *change != 0.0).collect()
    }

    /// The variables for which, with their gradient, `holds`.
    pub fn members(&self, holds: impl Fn(&Variable, f64) -> bool) -> Vec<usize> {
        (0..self.variables.len()).filter(|&i| holds(&self.variables[i], self.gradient[i])).collect()
    }

    /// The variables that are free, or part of a violating pair.
    pub fn unsettled(&self) -> Vec<usize> {
        let Extremes { highest, lowest } = self.extremes();
        self.members(|variable, gradient| {
            (variable.can_rise() && gradient >= lowest)
                || (variable.can_fall() && gradient <= highest)
        })
    }
}
