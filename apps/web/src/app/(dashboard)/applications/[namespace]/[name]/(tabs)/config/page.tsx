export { ConfigPage as default } from '@/features/config/page.tsx';
