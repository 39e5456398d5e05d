mod marks;
mod simulation;
