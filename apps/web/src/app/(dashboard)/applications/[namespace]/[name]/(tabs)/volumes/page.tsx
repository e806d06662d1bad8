export { VolumesPage as default } from '@/features/volumes/page.tsx';
