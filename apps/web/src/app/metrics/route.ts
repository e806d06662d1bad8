import { handlers } from '@berth/server/handlers';

export const dynamic = 'force-dynamic';

export const GET = (): Promise<Response> => handlers().metrics();
