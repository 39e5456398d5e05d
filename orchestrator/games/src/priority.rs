//! The rotating priority that breaks ties of move order.

/// A seat's place in a step's priority, 0 first. Seat 0 leads step 1, seat 1 step 2, and so on.
pub fn priority(step: u64, seat: usize, seats: usize) -> usize {
    let leader = (step.saturating_sub(1) % seats as u64) as usize;
    (seat + seats - leader) % seats
}
