import { useQuery } from '../state/use-query.ts';

export const useAgents = () => useQuery('agents.list', {}, 'agents');

export const useAgent = (id = 'default') => useAgents().data?.find((agent) => agent.id === id);
