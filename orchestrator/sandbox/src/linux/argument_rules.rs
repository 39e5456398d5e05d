//! The parts of a seccomp filter that go by a call's arguments.

use std::collections::BTreeMap;

use libc::{c_int, c_long, sock_filter};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

use super::bpf;

/// Calls that are picked out by an argument, which is counted from 0. Only its low 32 bits are
/// compared, so it must not be a pointer.
#[derive(Default)]
pub(super) struct ArgumentRules {
    by_call: BTreeMap<c_long, Vec<SeccompRule>>,
}

impl ArgumentRules {
    /// Picks out `call` if `comparison` holds between its argument and `value`.
    pub fn add(
        &mut self,
        call: c_long,
        argument: u8,
        comparison: SeccompCmpOp,
        value: c_int,
    ) -> Result<(), BackendError> {
        self.add_for_all(call, argument, comparison, &[value])
    }

    /// Picks out `call` if all of `flags` are set in its argument.
    pub fn add_flags(
        &mut self,
        call: c_long,
        argument: u8,
        flags: c_int,
    ) -> Result<(), BackendError> {
        self.add(call, argument, SeccompCmpOp::MaskedEq(flags as u64), flags)
    }

    /// Picks out `call` unless its argument is one of `values`.
    pub fn add_unless(
        &mut self,
        call: c_long,
        argument: u8,
        values: &[c_int],
    ) -> Result<(), BackendError> {
        self.add_for_all(call, argument, SeccompCmpOp::Ne, values)
    }

    fn add_for_all(
        &mut self,
        call: c_long,
        argument: u8,
        comparison: SeccompCmpOp,
        values: &[c_int],
    ) -> Result<(), BackendError> {
        let mut conditions = Vec::new();
        for &value in values {
            conditions.push(SeccompCondition::new(
                argument,
                SeccompCmpArgLen::Dword,
                comparison.clone(),
                value as u64,
            )?);
        }
        let rule = SeccompRule::new(conditions)?;
        self.by_call.entry(call).or_default().push(rule);
        Ok(())
    }

    /// Instructions that kill a process of another architecture, end with `action` for the calls
    /// that are picked out, and go on for any other.
    pub fn compile(self, action: u32) -> Result<Vec<sock_filter>, BackendError> {
        // seccompiler can't express every action, so this one stands in.
        let stand_in = SeccompAction::Log;
        let filter = SeccompFilter::new(
            self.by_call,
            SeccompAction::Allow,
            stand_in.clone(),
            std::env::consts::ARCH.try_into()?,
        )?;
        let placeholder = bpf::return_action(stand_in.into());
        let mut program = Vec::new();
        for step in BpfProgram::try_from(filter)? {
            if (step.code, step.k) == (placeholder.code, placeholder.k) {
                program.push(bpf::return_action(action));
            } else {
                program.push(sock_filter {
                    code: step.code,
                    jt: step.jt,
                    jf: step.jf,
                    k: step.k,
                });
            }
        }
        Ok(bpf::go_on_if_allowed(program))
    }
}
