import { Component, type ReactNode } from 'react';

/** Keeps a part that cannot be drawn from taking the page with it. */
export class Boundary extends Component<{ fallback(error: Error): ReactNode; children: ReactNode }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError = (error: Error) => ({ error });

  override render() {
    return this.state.error ? this.props.fallback(this.state.error) : this.props.children;
  }
}
