"""The typed SSA form that joins the front ends to the back ends."""
