use std::collections::VecDeque;

use ndarray::Array1;

const MEMORY: usize = 12;

/// Minimises a smooth function from `start` by limited-memory BFGS with a backtracking line search.
///
/// `objective` returns the value and the gradient at a point. The search ends after `iterations`
/// steps, or once a step gains less than one part in ten million.
pub fn minimize(
    start: Array1<f32>,
    iterations: usize,
    mut objective: impl FnMut(&Array1<f32>) -> (f64, Array1<f32>),
) -> Array1<f32> {
    let mut point = start;
    let (mut value, mut gradient) = objective(&point);
    let mut history = VecDeque::new();
    for _ in 0..iterations {
        let direction = newton_direction(&gradient, &history);
        let slope = f64::from(direction.dot(&gradient));
        let accepted = (0..20).map(|halvings| 0.5f32.powi(halvings)).find_map(|length| {
            let candidate = &point - &(&direction * length);
            let (lower, gradient) = objective(&candidate);
            (lower <= value - 1e-4 * f64::from(length) * slope)
                .then_some((candidate, lower, gradient))
        });
        let Some((next, lower, next_gradient)) = accepted else { break };
        let (step, change) = (&next - &point, &next_gradient - &gradient);
        let curvature = step.dot(&change);
        if curvature > 1e-10 {
            history.truncate(MEMORY - 1);
            history.push_front(Correction { step, change, curvature });
        }
        let gain = value - lower;
        (point, value, gradient) = (next, lower, next_gradient);
        if gain <= 1e-7 * value.abs() {
            break;
        }
    }
    point
}

/// A past step and what it did to the gradient.
struct Correction {
    step: Array1<f32>,
    change: Array1<f32>,
    curvature: f32,
}

/// The inverse Hessian, as the corrections (newest first) estimate it, times the gradient.
fn newton_direction(gradient: &Array1<f32>, history: &VecDeque<Correction>) -> Array1<f32> {
    let mut direction = gradient.clone();
    let mut shares = Vec::with_capacity(history.len());
    for past in history {
        let share = past.step.dot(&direction) / past.curvature;
        direction.scaled_add(-share, &past.change);
        shares.push(share);
    }
    direction *= match history.front() {
        Some(last) => last.curvature / last.change.dot(&last.change),
        None => gradient.dot(gradient).sqrt().max(1.0).recip(),
    };
    for (past, share) in history.iter().zip(shares).rev() {
        let undone = past.change.dot(&direction) / past.curvature;
        direction.scaled_add(share - undone, &past.step);
    }
    direction
}

#[test]
fn finds_the_bottom_of_rosenbrocks_valley() {
    let bottom = minimize(ndarray::array![-1.2, 1.0], 1000, |point| {
        let (x, y) = (point[0], point[1]);
        let gradient =
            ndarray::array![2.0 * (x - 1.0) - 400.0 * x * (y - x * x), 200.0 * (y - x * x)];
        (f64::from((1.0 - x).powi(2) + 100.0 * (y - x * x).powi(2)), gradient)
    });
    assert!(bottom.iter().all(|coordinate| (coordinate - 1.0).abs() < 1e-2), "{bottom}");
}
